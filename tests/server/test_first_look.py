"""Explore must land on a run, whatever the size of the data."""

from dataclasses import replace

import pytest
from planted import planted_languages

from bli_app.server.first_look import first_methods, first_task
from bli_core import InputError
from bli_core.storage.workspace import Workspace

SOURCE, TARGET, PAIRS = planted_languages(words=400)
METHODS = ("procrustes", "sgm", "goat")


def some(start, stop):
    return replace(PAIRS, pairs=PAIRS.pairs[start:stop])


def task_for(dictionary, test=None, target=TARGET):
    return first_task(SOURCE, target, dictionary, test, pairs=300, candidates=100)


@pytest.mark.parametrize(("pairs", "seeds", "tests"), [(2, 1, 1), (25, 12, 13), (400, 100, 200)])
def test_a_list_is_split_into_seeds_and_test_words(pairs, seeds, tests):
    task = task_for(some(0, pairs))
    assert (task.closed, len(task.seeds), len(task.test_rows)) == (True, seeds, tests)


def test_one_pair_is_refused_with_a_reason():
    with pytest.raises(InputError, match="at least two"):
        task_for(some(0, 1))


def test_test_words_beyond_the_frequent_ones_widen_the_vocabulary():
    assert len(task_for(some(0, 50), some(50, 100)).target) == 100
    task = task_for(some(0, 50), some(300, 310))
    assert (task.closed, len(task.seeds), len(task.test_rows)) == (False, 50, 10)


def test_only_methods_that_can_do_it_in_time_are_chosen():
    narrow = replace(TARGET, matrix=TARGET.matrix[:, :10])
    assert first_methods(task_for(PAIRS), METHODS, 15) == list(METHODS)
    assert first_methods(task_for(PAIRS), METHODS, 0) == ["procrustes"]
    assert first_methods(task_for(PAIRS, target=narrow), METHODS, 15) == ["sgm", "goat"]


def test_new_data_gets_a_free_name_and_is_not_added_twice():
    workspace = Workspace()
    assert workspace.name_for_vectors(SOURCE, "english") == "english (2)"
    for name, vectors in (("s", SOURCE), (workspace.free_name("\n" + "t" * 99), TARGET)):
        workspace.add_language(name, vectors)
    assert workspace.name_for_vectors(SOURCE, "another") == "s"
    assert workspace.name_for_vectors(SOURCE, "s", ["s"]) == "s (2)"
    names = [workspace.keep_dictionary("s", "de", each) for each in (PAIRS, PAIRS, some(0, 5))]
    assert names == ["planted", "planted", "planted (2)"]
