"""Confidence against accuracy, on a language and on dictionaries that its fit never saw."""

import numpy as np
import pytest
from planted import planted_languages
from sklearn.linear_model import Ridge

from bli_core import induce
from bli_core.evaluation.task import among
from bli_core.inputs.bundled import bundled_dictionary
from bli_core.inputs.coverage import coverage
from bli_core.kernels.mapping import UNIT, unit
from bli_core.lexicon.confidence import CONFIDENT, WEIGHTS, Weights, ranked
from bli_core.lexicon.held_out import _Regression

BANDS = (0.3, 0.5, 0.7, CONFIDENT)


def first_translations(source, target, words):
    """The confidence of each listed word's first translation, and whether that is listed too."""
    lexicon = induce(source, target, seeds=25, vocabulary=words)
    listed = bundled_dictionary(source, target)
    rows = {lexicon.source.find(word) for word, _ in listed.pairs} - {None}
    rows = np.setdiff1d(list(rows), lexicon.ranking.seeds[:, 0])
    gold = coverage(listed, lexicon.source, lexicon.target).rows
    return lexicon.ranking.confidence[rows, 0], among(gold, rows, lexicon.ranking.columns[rows, 0])


@pytest.mark.parametrize(
    "runs",
    [
        [("es", "pt", 100), ("pt", "es", 100), ("es", "pt", 200), ("pt", "fr", 400)],
        [("pt", "en", 1000), ("es", "pt", 1000), ("pt", "de", 1000)],
        [("pt", "en", 5000), ("en", "pt", 5000)],
    ],
    ids=["hundreds of words", "a thousand", "five thousand"],
)
def test_each_band_is_right_about_as_often_as_it_claims(runs):
    results = [first_translations(*run) for run in runs]
    claimed, right = map(np.concatenate, zip(*results, strict=True))
    bands = np.digitize(claimed, BANDS)
    filled = [band for band in range(len(BANDS)) if (bands == band).sum() >= 60]
    assert len(filled) >= 2
    for band in filled:
        assert abs(right[bands == band].mean() - claimed[bands == band].mean()) < 0.1
    assert right[claimed >= CONFIDENT].mean() >= 0.85


def test_a_small_vocabulary_of_distant_languages_is_not_trusted():
    claimed, right = first_translations("en", "de", 1000)
    assert np.mean(claimed >= CONFIDENT) < 0.2
    assert abs(claimed.mean() - right.mean()) < 0.1


def test_no_word_whose_translation_is_missing_reaches_the_trusted_confidence():
    source, target, planted = planted_languages(words=300)
    lexicon = induce(source, target.head(270), planted.pairs[:25], "procrustes")
    present = np.array([target.find(right) < 270 for _, right in planted.pairs])
    chances = lexicon.ranking.confidence[:, 0]
    assert chances[~present].max() < CONFIDENT < np.quantile(chances[present], 0.1)
    assert np.median(chances[~present]) < 0.5


def test_a_word_spelled_alike_displaces_only_an_unlikely_nearer_translation():
    found = {name: np.zeros((2, 2)) for name in (*WEIGHTS.present, *WEIGHTS.right)}
    found |= {
        "constant": np.ones((2, 2)),
        "lead": np.array([[1.0, 0], [-1, 0]]),
        "same_spelling": np.array([[0.0, 1], [0, 1]]),
    }
    weights = {"lead": 1, "same_spelling": 5}
    order, chances = ranked(found, Weights({"constant": 9}, weights, weights))
    assert order.tolist() == [[0, 1], [1, 0]]
    assert (chances[:, 0] >= chances[:, 1]).all()


def test_a_paired_word_is_placed_as_by_a_regression_that_never_saw_it():
    matrix, partners = np.random.default_rng(0).standard_normal((2, 30, 8), np.float32)
    rows = np.arange(20)
    images = _Regression.fitted(matrix, UNIT, rows, partners[rows]).placed(np.arange(30))[1]
    for row in (0, 13, 25):
        others = np.setdiff1d(rows, row)
        ridge = Ridge(20 / 8, fit_intercept=False).fit(unit(matrix[others]), partners[others])
        expected = unit(ridge.predict(unit(matrix[[row]])))[0]
        np.testing.assert_allclose(images[row], expected, atol=1e-4)
