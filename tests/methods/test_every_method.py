"""What `fit` promises, for every class in `METHODS`. A new method is tested here unasked."""

import pickle
from dataclasses import FrozenInstanceError, replace
from functools import cache

import numpy as np
import pytest
from planted import planted

import bli_core
from bli_core import GOAT, METHODS, SGM, InputError, L1Refinement, Procrustes, VecMap
from bli_core.methods import lnmap

SEEDS = 30
EASY = planted(words=80, dimension=12)
# Whole numbers, which every dtype holds exactly.
X, Y, PAIRS = np.round(16 * EASY.X), np.round(16 * EASY.Y), EASY.pairs(SEEDS)

# Problems that orthogonal Procrustes fails, with their numbers of seeds.
FEW_SEEDS = planted(noise=0.3), 10
NOISY = planted(noise=0.6), 8
STRETCHED = planted(words=300, dimension=12, noise=0.2, stretch=30), 30
# A method that is not named gets FEW_SEEDS, and has to beat Procrustes.
HARD_PROBLEMS = {
    **dict.fromkeys(["sgm", "goat", "iter-sgm", "iter-goat", "combo-ep"], NOISY),
    **dict.fromkeys(["clbli", "gromov", "tempered"], NOISY),
    "lnmap": STRETCHED,
}


@pytest.fixture(autouse=True)
def brief_pretraining(monkeypatch):
    """It is most of LNMap's time, and the pinned scores cover it."""
    monkeypatch.setitem(lnmap.PRESETS, "fast", replace(lnmap.PRESETS["fast"], pretraining_steps=2))


@cache
def fitted(method):
    return method().fit(X, Y, PAIRS)


def nearest(alignment, X, Y):
    return alignment.space(X, Y).nearest(np.arange(len(X)), 1, "csls")[0][:, 0]


def error_rate(estimator, problem, seeds):
    X, Y, right = problem
    alignment = estimator.fit(X, Y, problem.pairs(seeds), closed=True)
    answers = nearest(alignment, X, Y) if alignment.permutation is None else alignment.permutation
    return np.mean((answers != right)[seeds:])


def untrained(method, monkeypatch):
    """An estimator that stops where `method` starts its training."""
    match method.name:
        case "sgm" | "iter-sgm":
            return SGM(max_steps=1)
        case "goat" | "iter-goat" | "combo-ep":
            return GOAT(max_steps=1)
        case "clbli":
            monkeypatch.setattr("bli_core.methods.clbli.LONGEST_GRADIENT", 1e-12)
            return method()
        case "lnmap":
            monkeypatch.setitem(lnmap.PRESETS, "fast", replace(lnmap.PRESETS["fast"], epochs=0))
            return method()
    return Procrustes()


def assert_same(one, other):
    assert np.array_equal(one.permutation, other.permutation)
    assert np.array_equal(one.transform(X, Y), other.transform(X, Y))


def test_it_recovers_a_planted_rotation(method):
    assert np.array_equal(nearest(fitted(method), X, Y), EASY.permutation)


def test_it_takes_sides_of_unlike_sizes(method):
    alignment = method().fit(X[:60], Y, PAIRS)
    assert alignment.permutation is None
    # The last 20 rows of X are new to it.
    assert np.mean(nearest(alignment, X, Y) == EASY.permutation) >= 0.95


def test_it_takes_unlike_dimensions_or_says_why_not(method):
    wider = np.tile(Y, 2)
    if method.needs_equal_dimensions:
        with pytest.raises(InputError, match="equal dimensions, not 12 and 24"):
            method().fit(X, wider, PAIRS)
    else:
        assert np.array_equal(nearest(method().fit(X, wider, PAIRS), X, wider), EASY.permutation)


def test_it_answers_with_one_seed_and_fewer_words_than_dimensions(method):
    assert np.isfinite(method().fit(X[:8], Y[:8], [(0, 0)]).transform(X, Y)).all()


@pytest.mark.parametrize(
    "method", [name for name in METHODS if name != "procrustes"], indirect=True
)
def test_training_mends_errors_of_its_start(method, monkeypatch):
    problem = HARD_PROBLEMS.get(method.name, FEW_SEEDS)
    assert error_rate(Procrustes(), *problem) > 0.25
    trained = error_rate(method(), *problem)
    assert trained < 0.9 * error_rate(untrained(method, monkeypatch), *problem)


def test_l1_refinement_brings_translations_closer_than_vecmap_left_them():
    # It seldom changes an answer, so the error rate cannot tell whether it ran.
    problem = planted(noise=0.3, stretch=3)

    def distance(estimator):
        alignment = estimator.fit(problem.X, problem.Y, problem.pairs(100))
        translations = alignment.target_map(problem.Y)[problem.permutation]
        return np.abs(alignment.source_map(problem.X) - translations).sum()

    assert distance(L1Refinement()) < 0.98 * distance(VecMap())


def test_equal_random_seeds_give_equal_results_where_chance_matters(method):
    estimator, few = method(random_seed=3), PAIRS[:2]
    assert_same(estimator.fit(X, Y, few), estimator.fit(X, Y, few))


def test_it_leaves_its_input_as_it_was(method):
    given = X.copy(), Y.copy(), PAIRS[::-1].copy()
    method().fit(*given).transform(*given[:2])
    assert all(map(np.array_equal, given, (X, Y, PAIRS[::-1])))


@pytest.mark.parametrize(
    "given",
    [
        (np.asfortranarray(X, np.float64), Y.astype(np.float16), PAIRS[::-1].tolist()),
        (X.astype(np.int16), Y.tolist(), dict(PAIRS.tolist())),
    ],
    ids=["floats and a list", "integers and a dict"],
)
def test_the_form_of_the_input_changes_nothing(method, given):
    assert_same(method().fit(*given), fitted(method))


def test_it_takes_read_only_keyed_vectors_and_pairs_of_words(method):
    models = pytest.importorskip("gensim.models")
    sides = models.KeyedVectors(12), models.KeyedVectors(12)
    for side, letter, matrix in zip(sides, "st", (X, Y), strict=True):
        side.add_vectors([f"{letter}{row}" for row in range(len(matrix))], matrix)
        side.vectors.flags.writeable = False
    seeds = {f"s{row}": f"t{column}" for row, column in PAIRS} | {"unknown": "t0"}
    alignment = method().fit(*sides, seeds)
    assert_same(alignment, fitted(method))
    assert len(alignment.notes) > len(fitted(method).notes)


def test_bad_input_is_refused_with_its_reason(method):
    for given, reason in [
        ((X[0], Y, PAIRS), "one row a word"),
        ((X * 1j, Y, PAIRS), "real numbers"),
        ((X[:0], Y, None), "at least one row"),
        ((X, np.vstack([Y, Y[0] * np.nan]), PAIRS), "Y has .* NaN.* row 80"),
        ((np.vstack([X, X[0] * 0]), Y, PAIRS), "X has .* all zero.* row 80"),
        ((X, Y, [(0, 80)]), "row 80 of Y"),
        ((X, Y, [(-1, 0)]), "row -1 of X"),
        ((X, Y, [(0.5, 1)]), "whole row numbers"),
        ((X, Y, [0, 1, 2]), "must be pairs"),
        ((X, Y, [("perro", "dog")]), "needs words"),
        ((X[:60], Y, "all"), "equally many rows"),
    ]:
        with pytest.raises(InputError, match=reason):
            method().fit(*given)
    with pytest.raises(InputError, match="equally many rows"):
        method().fit(X[:60], Y, PAIRS, closed=True)
    if method.fewest_seeds:
        with pytest.raises(InputError, match=f"at least {method.fewest_seeds} seed"):
            method().fit(X, Y)


def test_every_row_may_be_a_seed(method):
    ordered = Y[EASY.permutation]
    assert np.array_equal(nearest(method().fit(X, ordered, "all"), X, ordered), np.arange(len(X)))


def test_progress_rises_and_can_cancel_midway(method):
    shares, seen = [], []
    method().fit(X, Y, PAIRS, closed=True, progress=lambda share, _: shares.append(share))
    assert shares == sorted(shares) and 0 <= shares[0] <= shares[-1] <= 1
    assert shares[0] < shares[-1] or method is Procrustes

    def cancel(share, _):
        seen.append(share)
        if len(seen) > len(shares) // 2:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        method().fit(X, Y, PAIRS, closed=True, progress=cancel)
    assert seen == shares[: len(shares) // 2 + 1]


def test_transform_matrices_and_permutation_agree(method):
    alignment = fitted(method)
    shared = alignment.transform(X, Y)
    np.testing.assert_allclose(np.linalg.norm(shared, axis=2), 1, atol=1e-5)
    np.testing.assert_allclose(alignment.transform(X[5:7], Y)[0], shared[0][5:7], atol=1e-5)
    assert (alignment.matrices is None) == (method.name == "lnmap")
    if alignment.matrices is not None:
        mapped = np.matmul(alignment.preprocess(X, Y), alignment.matrices)
        lengths = np.linalg.norm(mapped, axis=2, keepdims=True)
        np.testing.assert_allclose(mapped / lengths, shared, atol=1e-5)
    if alignment.permutation is not None:
        assert np.array_equal(alignment.permutation, (shared[0] @ shared[1].T).argmax(axis=1))
    with pytest.raises(InputError, match="X has 5 dimensions; the fit had 12"):
        alignment.transform(X[:, :5], Y)


def test_options_are_checked(method):
    for option in method.options:
        low, high = option.bounds
        for wrong in ["other", None] if option.choices else [low - 1, high + 1, np.nan, "many"]:
            with pytest.raises(InputError, match=f"{option.name} must be"):
                method(**{option.name: wrong})
    for wrong in (-1, 0.5):
        with pytest.raises(InputError, match="random seed"):
            method(random_seed=wrong)
    with pytest.raises(InputError, match="no option colour"):
        method.with_options({"colour": 1})
    with pytest.raises(FrozenInstanceError):
        method().random_seed = 1


def test_its_repr_makes_it_again_and_an_alignments_is_one_line(method):
    changed = {each.name: (each.choices or each.bounds)[-1] for each in method.options}
    estimator = method(random_seed=2, **changed)
    assert eval(repr(estimator), {method.__name__: getattr(bli_core, method.__name__)}) == estimator
    assert repr(method()) == f"{method.__name__}()"
    assert len(repr(fitted(method))) < 100 and "\n" not in repr(fitted(method))


def test_it_and_its_alignment_can_be_pickled(method):
    estimator, alignment = pickle.loads(pickle.dumps((method(random_seed=2), fitted(method))))
    assert estimator == method(random_seed=2) != method()
    assert_same(alignment, fitted(method))
