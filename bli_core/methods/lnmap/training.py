"""LNMap's schedule: pretraining, then rounds of mapping and induction."""

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.mapping import Mapping
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.methods.common.layers import dropout_mask
from bli_core.methods.lnmap import Curriculum
from bli_core.methods.lnmap.networks import (
    CODE,
    HIDDEN,
    Autoencoder,
    Coder,
    Learner,
    Mapper,
    encode,
    mapping_step,
    pretraining_step,
)
from bli_core.methods.problem import Problem
from bli_core.progress import Progress, part
from bli_core.retrieval.pairs import with_seeds
from bli_core.retrieval.space import SharedSpace

MAPPER_RATE = 1e-4
EPOCHS_PER_DECAY = 30
STEPS_PER_REPORT = 20


def train(
    problem: Problem,
    seeds: Indices,
    settings: Curriculum,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Mapping, Mapping]:
    """Maps of both sides' raw vectors to the target's codes."""
    source, target = problem.normalised
    networks = _initial(source, target, seeds, settings, rng)
    start = 0.1 if settings.linear_start else 0.4
    learner = _pretrained(networks[0], source, settings, rng, part(progress, 0, start / 2))
    fixed = _pretrained(networks[1], target, settings, rng, part(progress, start / 2, start))
    target_map = fixed.network.encoder.after(problem.normalisers[1])
    target_codes = target_map(problem.target[: settings.searched])
    mappers, pairs = (Mapper.identity(), Mapper.identity()), seeds
    edges = np.linspace(start, 1, settings.rounds + 1).tolist()
    for number in range(settings.rounds):
        this_round = part(progress, edges[number], edges[number + 1])
        for epoch in range(settings.epochs):
            decays = (number * settings.epochs + epoch) // EPOCHS_PER_DECAY
            for rows, columns in _batches(pairs, settings.batch, rng):
                masks = (
                    dropout_mask((4, settings.batch, HIDDEN), settings.dropout, rng),
                    dropout_mask((2, settings.batch, HIDDEN), settings.mapper_dropout, rng),
                )
                # The target's encoder learns no more, but its dropout stays on.
                target_masks = dropout_mask((2, settings.batch, HIDDEN), settings.dropout, rng)
                codes = encode(fixed.network.encoder, target[columns], target_masks)
                rates = settings.rate, MAPPER_RATE * 0.1**decays
                learner, mappers = mapping_step(learner, mappers, source[rows], codes, masks, rates)
            learner.wait()
            this_round(0.8 * epoch / settings.epochs, f"Round {number + 1}, epoch {epoch + 1}")
        source_map = mappers[0].after(learner.network.encoder.after(problem.normalisers[0]))
        if number + 1 < settings.rounds:
            space = SharedSpace.of(source_map(problem.source[: settings.searched]), target_codes)
            induced = space.mutual_neighbours(settings.ranked, part(this_round, 0.8, 1))
            cosines = space.similarities(induced[:, 0], induced[:, 1], "cosine")
            surest = np.argsort(-cosines, kind="stable")[: settings.added * (number + 1)]
            pairs = with_seeds(seeds, induced[surest])
    return source_map, target_map


def _initial(
    source: Floats, target: Floats, seeds: Indices, settings: Curriculum, rng: np.random.Generator
) -> list[Autoencoder]:
    if not settings.linear_start:
        return [
            Autoencoder(Coder.random(size, CODE, rng), Coder.random(CODE, size, rng))
            for size in (source.shape[1], target.shape[1])
        ]
    # Orthogonal layers and their transposes reconstruct without pretraining, and the source's
    # first layer starts from Procrustes, so that both encoders agree on the seeds from the outset.
    rotation = orthogonal_procrustes(source[seeds[:, 0]], target[seeds[:, 1]], rng)
    dimension = target.shape[1]
    spread = np.linalg.qr(rng.standard_normal((max(dimension, HIDDEN),) * 2))[0]
    spread = spread[:dimension, :HIDDEN]
    _, axes = np.linalg.eigh(target.T @ target)
    rest = [np.eye(HIDDEN), spread.T @ axes[:, ::-1] @ np.eye(dimension, CODE)]
    return [
        Autoencoder(Coder.computing(layers), Coder.computing([each.T for each in layers[::-1]]))
        for layers in ([rotation @ spread, *rest], [spread, *rest])
    ]


def _pretrained(
    network: Autoencoder,
    vectors: Floats,
    settings: Curriculum,
    rng: np.random.Generator,
    progress: Progress,
) -> Learner:
    learner = Learner.of(network)
    for step in range(settings.pretraining_steps):
        if step % STEPS_PER_REPORT == 0:
            learner.wait()
            progress(step / settings.pretraining_steps, "Pretraining an autoencoder")
        rows = vectors[rng.integers(len(vectors), size=settings.batch)]
        masks = dropout_mask((4, settings.batch, HIDDEN), settings.dropout, rng)
        learner = pretraining_step(learner, rows, masks, settings.rate)
    return learner


def _batches(pairs: Indices, size: int, rng: np.random.Generator) -> Indices:
    """One epoch, as (batches, 2, size). The last batch is filled up, as JAX compiles per shape."""
    count = -(-len(pairs) // size)
    order = np.resize(rng.permutation(len(pairs)), (count, size))
    return pairs[order].transpose(0, 2, 1)
