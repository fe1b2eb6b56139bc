"""A little saved work, and checks that it is whole."""

import numpy as np
from planted import planted_languages, planted_task

from bli_core import SavedRuns, Settings, run_method, summarise
from bli_core.evaluation.protocols import closed_task

SHAPE = {"words": 30, "dimension": 4}


def fill(workspace, method="goat"):
    """Add two languages and their dictionary, and save a run on them."""
    source, target, dictionary = planted_languages(**SHAPE)
    workspace.add_language("s", source)
    workspace.add_language("t", target)
    workspace.keep_dictionary("s", "t", dictionary)
    run = run_method(closed_task(source, target, dictionary, 8), Settings(method))
    SavedRuns(workspace).save(run)
    return run


def other_run(seed=1):
    """A run that shares no file with that of `fill`."""
    return run_method(planted_task(8, seed=seed, **SHAPE), "procrustes")


def assert_same(found, run):
    assert summarise(found) == summarise(run)
    assert found.task.digest == run.task.digest
    np.testing.assert_array_equal(found.result.candidates, run.result.candidates)
    np.testing.assert_array_equal(found.space.source, run.space.source)


def assert_whole(workspace, run):
    assert_same(SavedRuns(workspace).open(run.id), run)
    source, target, dictionary = planted_languages(**SHAPE)
    assert [workspace.vectors(name).digest for name in "st"] == [source.digest, target.digest]
    assert workspace.dictionary("planted", "s", "t").pairs == dictionary.pairs
    assert workspace.problems() == []


def files_under(home):
    """The array files, with any that are half written."""
    return sorted([*home.glob("store/*/*"), *home.glob("*.partial")])
