"""The neighbour search and the sums over neighbours behind RCSLS's and CLBLI's gradients."""

import numpy as np
from scipy.sparse import csr_array

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores
from bli_core.kernels.threads import map_row_blocks
from bli_core.kernels.topk import top_k
from bli_core.methods.problem import Size


def neighbours(words: Floats, rows: Indices, candidates: Floats, k: int) -> tuple[Indices, Floats]:
    """The k candidates of greatest product with each of `words`, and those products.

    `rows` numbers the words, so that one with several translations is searched for once.
    """
    _, firsts, places = np.unique(rows, return_index=True, return_inverse=True)
    columns, products = top_k(Scores.product(words[firsts], candidates), k)
    return columns[places], products[places]


def search_seconds(size: Size, pairs: int, searched: int) -> float:
    """About how long `neighbours` takes for both words of some pairs."""
    return 1.3 * size.product_seconds(min(pairs, size.words), min(size.words, searched))


def weighted_sums(candidates: Floats, columns: Indices, weights: Floats) -> Floats:
    """For each row of the (n, k) `columns`, the sum of those candidates times `weights`."""
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    mixture = csr_array((weights.ravel(), columns.ravel(), starts), (len(columns), len(candidates)))
    return np.concatenate(map_row_blocks(lambda rows: mixture[rows] @ candidates, len(columns)))
