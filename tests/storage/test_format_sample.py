"""`format-1` was written once and is never made again: every later version must read it."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from kept_work import assert_same

from bli_core import SavedRuns, load_task, read_run, run_method, summarise
from bli_core.storage.workspace import Workspace

SAMPLE = Path(__file__).with_name("format-1")


@pytest.mark.parametrize("name", ["run.bli", "run-format-2.bli"])
def test_an_exported_run_opens(name):
    run = read_run(SAMPLE / name)
    assert (run.settings.method, len(run.task.seeds), len(run.task.test_rows)) == ("goat", 8, 22)
    answers = [run.task.target.words[column] for column in run.result.candidates[:, 0]]
    assert answers == [f"t{number}" for number in range(8, 30)]
    assert len(run.result.alignment.trace.steps) > 1
    permutation = run.space.target[run.result.alignment.permutation]
    assert np.einsum("ij,ij->i", run.space.source, permutation).min() > 0.9


def test_a_home_folder_opens(own_home):
    shutil.copytree(SAMPLE / "home", own_home, dirs_exist_ok=True)
    exported, (listing,) = read_run(SAMPLE / "run.bli"), SavedRuns().listings()
    assert listing.summary["p_at_1"] == summarise(exported)["p_at_1"]
    assert_same(SavedRuns().open(listing.id), exported)
    assert Workspace().problems() == []
    assert load_task("s", "t", dictionary="planted", seeds=8).digest == exported.task.digest


def test_a_run_that_was_saved_before_its_method_had_options_repeats(own_home):
    shutil.copytree(SAMPLE / "home-with-visitor", own_home, dirs_exist_ok=True)
    run = SavedRuns().open("443cb6ef3f177c70664f")
    assert (run.settings.method, run.settings.options) == ("tempered", {})
    again = run_method(run.task, run.settings)
    np.testing.assert_array_equal(again.result.candidates[:, 0], run.result.candidates[:, 0])
