import pytest

from bli_core import InputError, Procrustes, induce, load_dictionary, load_task, load_vectors
from bli_core.storage.workspace import Workspace


def keyed(vectors):
    made = pytest.importorskip("gensim.models").KeyedVectors(vectors.dimension)
    made.add_vectors(list(vectors.words), vectors.matrix)
    return made


@pytest.fixture(scope="module")
def small():
    task = load_task("es", "pt", seeds=0, vocabulary=300)
    pairs = [(task.source.words[row], task.target.words[column]) for row, column in task.gold]
    return task.source, task.target, pairs


def test_a_task_is_made_from_keyed_vectors_a_dict_and_a_list(small):
    source, target, pairs = small
    task = load_task(
        keyed(source), keyed(target), seeds="all", dictionary=dict(pairs[:200]), test=pairs[200:]
    )
    assert repr(task) == (
        "Task('source' to 'target', open, 200 seeds, 100 test words, 300 candidates)"
    )
    assert (task.recipe.seeds, task.recipe.test) == (None, "the test list")


def test_induce_takes_the_same(small):
    source, target, pairs = small
    lexicon = induce(keyed(source), keyed(target), dict(pairs[:250]), Procrustes(), seeds="all")
    assert len(lexicon.ranking.seeds) == 250


@pytest.mark.parametrize("seeds", ["some", 2.5, [("a", "b")]])
def test_seeds_that_are_no_count_are_refused(seeds):
    with pytest.raises(InputError, match="whole number"):
        load_task("es", "pt", seeds=seeds)


def test_a_string_is_never_a_path_in_a_workspace(tmp_path):
    vectors, pairs = tmp_path / "own.vec", tmp_path / "pairs.tsv"
    vectors.write_text("a 1 0\nb 0 1\n")
    pairs.write_text("dog\tHund\n")
    sides = load_vectors("en"), load_vectors("de")
    assert (len(load_vectors(str(vectors))), len(load_dictionary(str(pairs), *sides))) == (2, 1)
    visitors = Workspace("visitor")
    with pytest.raises(InputError, match="no language named"):
        load_task(str(vectors), "de", seeds=0, workspace=visitors)
    for keyword in ("dictionary", "test"):
        with pytest.raises(InputError, match="No dictionary named"):
            load_task("en", "de", seeds=0, workspace=visitors, **{keyword: str(pairs)})
