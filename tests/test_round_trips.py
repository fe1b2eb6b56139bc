"""BRTR, BRSR, their tuning and the pruned CSLS search, against brute force."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from planted import planted_task

from bli_core import InputError, Reranking, Retrieval, Settings, run_method
from bli_core.evaluation.tuning import held_out_scorer, held_out_task
from bli_core.retrieval import space as space_module
from bli_core.retrieval.round_trips import MISS, WEIGHTS, RoundTrips
from bli_core.retrieval.settings import RERANKINGS, SIMILARITIES
from bli_core.retrieval.space import SharedSpace


def random_space(sources=90, targets=70):
    rng = np.random.default_rng(0)
    return SharedSpace.of(*(rng.normal(0.3, 1, (n, 8)).astype("f4") for n in (sources, targets)))


def dense(space, similarity):
    cosines = space.source.astype(float) @ space.target.T
    if similarity == "cosine":
        return cosines
    by_row, by_column = (np.sort(each)[:, -10:].mean(axis=1) for each in (cosines, cosines.T))
    return 2 * cosines - by_row[:, None] - by_column


def reranked(table, row, rule, weight, n, m):
    targets, scores = np.argsort(-table[row]).tolist(), {}
    for rank, target in enumerate(targets[:n], 1):
        value, back = table[row, target], (table[:, target] > table[row, target]).sum() + 1
        if rule == "brsr":
            scores[target] = value if back <= m else value - weight * abs(value)
        else:
            forward = 1 / rank if rule == "brtr" else value
            scores[target] = (1 - weight) * forward + weight * (back <= m) / back
    return sorted(scores, key=lambda target: -round(scores[target], 9)) + targets[n:20]


@pytest.mark.parametrize(("similarity", "rule"), list(product(SIMILARITIES, RERANKINGS)))
@pytest.mark.parametrize("shape", [(90, 70), (4, 3)])
def test_reranking_follows_the_definition(similarity, rule, shape):
    space = random_space(*shape)
    table, rows = dense(space, similarity), np.arange(shape[0])
    trips = RoundTrips.of(space, rows, similarity)
    for setting in [(0, 10, 10), (0.1, 20, 3), (0.5, 5, 20), (1, 7, 2), (0.7, 1, 1)]:
        found = np.take_along_axis(trips.candidates, trips.order(Reranking(rule, *setting)), 1)
        assert found.tolist() == [reranked(table, row, rule, *setting) for row in rows]


def test_back_ranks_and_sources():
    space = random_space()
    table, trips = dense(space, "csls"), RoundTrips.of(space, np.arange(0, 90, 3), "csls").only(42)
    orders = np.argsort(-table.T[trips.candidates[0]])
    assert (trips.sources[0] == orders[:, :20]).all()
    assert (trips.back_ranks[0] == np.minimum((orders == 42).argmax(axis=1) + 1, MISS)).all()


def test_brtr_changes_first_answers_only_above_a_third():
    trips = RoundTrips.of(random_space(), np.arange(90), "cosine")
    assert not trips.order(Reranking("brtr", 0.33, 20, 1))[:, 0].any()
    assert trips.order(Reranking("brtr", 0.45, 20, 1))[:, 0].any()


def test_pruned_search_is_exact_and_skips_targets(monkeypatch):
    monkeypatch.setattr(space_module, "PRUNING_PAIRS", 0)
    space, rows = random_space(1500, 1200), np.arange(8)
    columns, values = space.nearest(rows, 5)
    table = dense(space, "csls")[rows]
    assert (columns == np.argsort(-table)[:, :5]).all()
    np.testing.assert_allclose(values, -np.sort(-table)[:, :5], atol=1e-5)
    assert np.isnan(space.target_penalty.known).any()


@pytest.fixture(scope="module")
def task():
    return planted_task(seeds=150, words=300, noise=1.0)


def test_tuning_finds_the_best_setting_on_held_out_seeds(task):
    held_out = held_out_scorer(task, Settings("procrustes"))
    table, gold = dense(held_out.space, "cosine"), held_out.task.gold

    def right(*setting):
        return sum(reranked(table, row, "brtr-similarity", *setting)[0] == to for row, to in gold)

    best = held_out.tuned(Retrieval("cosine", Reranking("brtr-similarity", 0.5))).reranking
    rivals = [right(*setting) for setting in product(WEIGHTS[::2], (3, 20), (3, 8, 20))]
    assert right(best.weight, best.n, best.m) >= max(rivals) > min(rivals)
    tuned = run_method(held_out.task, Settings("procrustes", retrieval=Retrieval("cosine", best)))
    assert tuned.accuracy.right == right(best.weight, best.n, best.m)


def test_tuning_never_sees_the_test_pairs(task):
    held = held_out_task(task)
    assert (len(held.seeds), len(held.gold)) == (120, 30)
    assert not np.isin(held.gold[:, 0], held.seeds[:, 0]).any()
    scrambled = np.column_stack([task.gold[:, 0], task.gold[::-1, 1]])
    assert held_out_task(replace(task, gold=scrambled, listed=scrambled)).digest == held.digest


def test_tuning_needs_five_seeds():
    with pytest.raises(InputError, match="5 or more"):
        held_out_task(planted_task(seeds=4))
