"""A method's results on bundled vectors may change only with its `version`."""

from functools import cache

import pytest

from bli_core import load_task, run_method

TASKS = {
    "closed": ("en", "de", {"seeds": 100, "vocabulary": 600}),
    "open": ("es", "pt", {"seeds": 60, "vocabulary": 500, "protocol": "open"}),
    "unseeded": ("es", "pt", {"seeds": 0, "vocabulary": 300}),
}
# By name and version, for each task: the right answers, and the mean CSLS of all answers.
# Without seeds, SGM's result hangs on rounding and MUSE takes a minute.
PINS = {
    ("procrustes", 1): {"closed": (236, 0.1175), "open": (47, 0.1391)},
    ("sgm", 1): {"closed": (292, 0.5547), "open": (55, 0.7443)},
    ("goat", 1): {"closed": (305, 0.564), "open": (56, 0.7495), "unseeded": (284, 0.9427)},
    ("iter-procrustes", 1): {"closed": (381, 0.5766), "open": (59, 0.7706)},
    ("iter-sgm", 1): {"closed": (298, 0.5605), "open": (56, 0.7462)},
    ("iter-goat", 1): {"closed": (303, 0.5654), "open": (56, 0.7509)},
    ("combo-ep", 1): {"closed": (321, 0.5805), "open": (58, 0.7679)},
    ("combo-eg", 1): {"closed": (375, 0.5981), "open": (58, 0.7538)},
    ("muse", 2): {"closed": (364, 0.5452), "open": (59, 0.7673)},
    ("vecmap", 1): {"closed": (374, 0.6043), "open": (57, 0.7455), "unseeded": (295, 0.9517)},
    ("rcsls", 1): {"closed": (193, 0.1511), "open": (44, 0.1846)},
    ("lnmap", 2): {"closed": (183, 0.132), "open": (38, 0.1666)},
    ("l1", 2): {"closed": (375, 0.5908), "open": (58, 0.7459)},
    ("clbli", 1): {"closed": (339, 0.4841), "open": (57, 0.5947)},
    ("gromov", 2): {"closed": (311, 0.5656), "open": (56, 0.7369), "unseeded": (284, 0.9403)},
    ("tempered", 4): {"closed": (453, 0.7688), "open": (60, 0.8603), "unseeded": (297, 0.964)},
}
# With OpenBLAS's kernels for SkylakeX, Haswell and Nehalem, the pins held to the last digit. The
# exception is VecMap's self-learning, which l1 refines: it moved by up to 2 words and 0.002.
TOLERANCES = {"vecmap": (5, 0.005), "l1": (5, 0.005)}
USUAL_TOLERANCE = 1, 0.001


@cache
def task_named(name):
    source, target, settings = TASKS[name]
    return load_task(source, target, **settings)


def scores(method, task):
    run = run_method(task_named(task), method())
    return run.accuracy.right, round(float(run.result.scores[:, 0].mean()), 4)


def test_results_change_only_with_the_version(method):
    key = method.name, method.version
    pins = PINS.get(key, {})
    found = {task: scores(method, task) for task in pins or ("closed", "open")}
    assert pins, f"Add this to PINS, in place of any older version's line: {key}: {found}"
    words, similarity = TOLERANCES.get(method.name, USUAL_TOLERANCE)
    wanted = {
        task: (pytest.approx(right, abs=words), pytest.approx(mean, abs=similarity))
        for task, (right, mean) in pins.items()
    }
    assert found == wanted, (
        f"{method.__name__} gives other results than its version {method.version} did. If you "
        "meant that, raise its `version`, so that saved runs are not taken for the new code's, "
        f"and replace its line in PINS with {(method.name, method.version + 1)}: {found}"
    )
