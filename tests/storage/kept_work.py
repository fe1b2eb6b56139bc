"""A little saved work, and checks that it is whole."""

import os
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from planted import planted_languages, planted_task

from bli_core import SavedRuns, Settings, run_method, summarise
from bli_core.evaluation.protocols import closed_task

SHAPE = {"words": 30, "dimension": 4}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="It needs POSIX.")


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


@contextmanager
def permissions(folder, folder_mode, file_mode):
    """The folder as someone sees it who has only these rights. They do not bind root."""
    paths = [*folder.rglob("*"), folder]
    modes = [folder_mode if path.is_dir() else file_mode for path in paths]
    for path, mode in zip(paths, modes, strict=True):
        path.chmod(mode)
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)
        for path in reversed(paths):
            path.chmod(0o700)
