import numpy as np
import pytest
from planted import planted_languages
from scipy.stats import binomtest

from bli_core import Dictionary, InputError, Vectors, load_task, run_method, summarise
from bli_core.evaluation.protocols import closed_task, open_task
from bli_core.evaluation.scoring import Score
from bli_core.inputs.dictionary import one_to_one


def language(name, words):
    words = tuple(words.split())
    return Vectors(name, words, np.random.default_rng(0).random((len(words), 4), np.float32))


def pairs(text):
    return Dictionary("pairs", tuple(tuple(pair.split(":")) for pair in text.split()))


def spelled(task, rows):
    return [f"{task.source.words[row]}:{task.target.words[column]}" for row, column in rows]


SOURCE, TARGET = language("s", "e d c b a unused"), language("t", "spare v w x y Z")


def test_the_one_to_one_filter_keeps_first_comers():
    assert one_to_one(["ax", "ay", "bx", "by", "cy", "cz"]) == [0, 3, 5]


def test_the_closed_protocol_filters_then_drops_then_cuts_the_vectors():
    # `a:gone` takes `a` before it is dropped, so `a:v` is lost too, as in the paper.
    task = closed_task(SOURCE, TARGET, pairs("a:gone a:v b:w b:x c:x d:z e:y"), seeds=1)
    assert spelled(task, task.seeds) == ["b:w"]
    assert spelled(task, task.gold) == ["c:x", "d:Z", "e:y"]
    assert task.source.words == ("e", "d", "c", "b") and task.target.words == ("w", "x", "y", "Z")
    assert "b:x" in spelled(task, task.listed)


def test_normalisation_comes_after_the_cut():
    task = closed_task(SOURCE, TARGET, pairs("a:v b:w c:x d:y"), seeds=1, vocabulary=3)
    rows = SOURCE.matrix[[2, 3, 4]].astype(float)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    rows -= rows.mean(axis=0)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    assert np.allclose(task.problem().normalised[0], rows, atol=1e-5)


def test_two_spellings_of_one_vector_stay_one_to_one():
    task = closed_task(SOURCE, TARGET, pairs("a:v A:w b:x c:y"), seeds=0)
    assert spelled(task, task.gold) == ["a:v", "b:x", "c:y"]


def test_a_vocabulary_beyond_the_pairs_is_clamped_with_a_note():
    task = closed_task(SOURCE, TARGET, pairs("a:v b:w"), seeds=1, vocabulary=50)
    assert len(task.source) == 2 and "all 2 one-to-one pairs" in task.notes[-1]


@pytest.mark.parametrize(
    ("make", "text", "seeds", "message"),
    [
        (closed_task, "a:v b:w", 2, "2 seeds leave nothing to test.* 2 one-to-one"),
        (closed_task, "a:v b:w", None, "nothing to test"),
        (closed_task, "a:v b:w", -1, "negative"),
        (closed_task, "p:q r:s", 1, "None of the 2 pairs"),
        (closed_task, "v:a w:b x:c", 1, "wrong way round"),
        (open_task, "a:v b:w c:x d:y", 9, "9 seeds were asked for.* 3 one-to-one"),
    ],
)
def test_impossible_tasks_are_refused_with_their_counts(make, text, seeds, message):
    with pytest.raises(InputError, match=message):
        make(SOURCE, TARGET, pairs(text), seeds)


def test_the_open_protocol_keeps_every_candidate_and_counts_coverage():
    test = pairs("c:x c:y d:gone lost:v a:w")
    task = open_task(SOURCE, TARGET, pairs("a:v a:spare b:w"), None, test=test)
    assert task.target.words == TARGET.words
    assert spelled(task, task.seeds) == ["a:v", "a:spare", "b:w"]
    assert spelled(task, task.gold) == ["c:x", "c:y"], "a seed word is never tested"
    assert task.uncovered == 2
    assert task.is_gold(np.array([2]), np.array([[3, 4, 5]])).tolist() == [[True, True, False]]


def test_without_a_test_file_the_split_is_by_source_word_and_ignores_the_seed_count():
    source, target, dictionary = planted_languages()
    doubled = Dictionary(
        "d", dictionary.pairs + tuple((f"s{i}", f"t{i - 1}") for i in range(1, 200))
    )
    everything, few = (open_task(source, target, doubled, seeds) for seeds in (None, 10))
    assert len(everything.test_rows) == 50 and len(everything.gold) == 100
    assert not set(everything.seeds[:, 0]) & set(everything.test_rows)
    assert np.array_equal(few.gold, everything.gold)
    assert spelled(few, few.seeds) == [f"s{i}:t{i}" for i in range(10)]


@pytest.mark.parametrize("method", ["procrustes", "sgm", "goat"])
def test_methods_work_in_the_open_protocol_on_sides_of_unequal_size(method):
    source, target, dictionary = planted_languages()
    summary = summarise(run_method(open_task(source.head(180), target, dictionary, 40), method))
    assert summary["p_at_1"] > 95 and summary["p_at_10"] == 100 and summary["candidates"] == 200


def test_copying_is_scored_whatever_the_case():
    task = closed_task(language("s", "a b z"), TARGET, pairs("a:v b:w z:z"), seeds=1)
    assert Score.of(task.copied) == Score(1, 2)


def test_a_test_file_cannot_be_used_with_the_closed_protocol():
    with pytest.raises(InputError, match="open protocol"):
        load_task(SOURCE, TARGET, seeds=1, test=pairs("a:v"), protocol="closed")


@pytest.mark.parametrize(("right", "total"), [(0, 10), (7, 10), (10, 10), (480, 4875)])
def test_the_interval_is_wilsons(right, total):
    expected = binomtest(right, total).proportion_ci(method="wilson")
    assert Score(right, total).interval == pytest.approx((100 * expected.low, 100 * expected.high))


def test_the_case_of_a_dictionarys_words_does_not_change_the_task():
    clean, mixed = (
        closed_task(SOURCE, TARGET, pairs(text), 0) for text in ("a:v a:w b:w", "a:v A:w b:w")
    )
    assert spelled(clean, clean.gold) == spelled(mixed, mixed.gold) == ["a:v", "b:w"]
