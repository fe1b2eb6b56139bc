"""CLBLI's contrastive loss, with hard negatives from both languages."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import multiply
from bli_core.methods.common.neighbours import neighbours, weighted_sums


@dataclass(frozen=True, eq=False)
class Scaled:
    """Vectors divided by their mapped lengths: `before` the map, and `after` it, of length one."""

    before: Floats
    after: Floats

    @classmethod
    def of(cls, vectors: Floats, matrix: Floats) -> "Scaled":
        mapped = multiply(vectors, matrix)
        lengths = np.sqrt(np.einsum("ij,ij->i", mapped, mapped))[:, None]
        lengths[lengths == 0] = 1
        return cls(vectors / lengths, mapped / lengths)


def contrastive_loss(
    matrices: tuple[Floats, Floats],
    source: Floats,
    target: Floats,
    pairs: Indices,
    negatives: int,
    searched: int,
) -> tuple[float, tuple[Floats, Floats]]:
    """The loss of `pairs`, and its gradients for both matrices with the mapped lengths held fixed.

    Each word of a pair has `negatives` hard negatives, from the first `searched` words.
    """
    source_matrix, target_matrix = matrices
    x = Scaled.of(source[pairs[:, 0]], source_matrix)
    y = Scaled.of(target[pairs[:, 1]], target_matrix)
    sources = Scaled.of(source[:searched], source_matrix)
    targets = Scaled.of(target[:searched], target_matrix)
    rival_targets, target_terms = _rivals(x.after, pairs, targets.after, negatives)
    rival_sources, source_terms = _rivals(y.after, pairs[:, ::-1], sources.after, negatives)
    own = np.exp(np.einsum("ij,ij->i", x.after, y.after))[:, None]
    total = own + target_terms.sum(axis=1, keepdims=True) + source_terms.sum(axis=1, keepdims=True)
    # Every cosine is x W_x W_yᵀ yᵀ, so both gradients follow from the one for W_x W_yᵀ.
    pull = weighted_sums(targets.before, rival_targets, target_terms / total)
    joint = x.before.T @ (pull + (own / total - 1) * y.before)
    joint += weighted_sums(sources.before, rival_sources, source_terms / total).T @ y.before
    joint /= len(pairs)
    loss = float(np.log(total / own).mean(dtype=np.float64))
    return loss, (joint @ target_matrix, joint.T @ source_matrix)


def _rivals(
    words: Floats, pairs: Indices, candidates: Floats, count: int
) -> tuple[Indices, Floats]:
    """The `count + 1` nearest and exp(cosine), zeroed for the translation or else the last."""
    columns, cosines = neighbours(words, pairs[:, 0], candidates, count + 1)
    spare = columns == pairs[:, 1:]
    if columns.shape[1] > count:
        spare[:, -1] |= ~spare.any(axis=1)
    return columns, np.where(spare, 0, np.exp(cosines))
