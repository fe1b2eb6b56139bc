import numpy as np
import pytest

from bli_core.errors import InputError
from bli_core.inputs.conversion import as_dictionary, as_matrix, as_vectors, has_words


def test_keyed_vectors_give_their_words_and_rows():
    keyed = pytest.importorskip("gensim.models").KeyedVectors(2)
    keyed.add_vectors(["a", "b"], [[1, 2], [3, 4]])
    vectors = as_vectors(keyed, "source")
    assert (vectors.name, vectors.words) == ("source", ("a", "b"))
    assert vectors.matrix.tolist() == as_matrix(keyed, "X").tolist() == [[1, 2], [3, 4]]
    assert has_words(keyed)
    assert not has_words(keyed.vectors)
    with pytest.raises(InputError, match="source needs words"):
        as_vectors(keyed.vectors, "source")


@pytest.mark.parametrize("dtype", [np.float16, np.float64, ">f4", np.int8])
def test_any_real_matrix_becomes_float32_in_c_order(dtype):
    matrix = as_matrix(np.array([[1, 2], [3, 4]], dtype).T, "X")
    assert (matrix.dtype, matrix.flags.c_contiguous) == (np.float32, True)
    assert matrix.tolist() == [[1, 3], [2, 4]]


def test_a_bad_row_is_named_and_zeros_can_be_allowed():
    with pytest.raises(InputError, match=r"X has vectors that are all zero.* first row 1\."):
        as_matrix([[1, 2], [0, 0]], "X")
    with pytest.raises(InputError, match=r"that are NaN.* first row 2\."):
        as_matrix([[1, 2], [0, 0], [np.nan, 1]], "X", allow_zeros=True)


PAIRS = (("a", "xy"), ("b", "y"), ("b", "z"))


@pytest.mark.parametrize("given", [list(PAIRS), np.array(PAIRS), {"a": "xy", "b": ["y", "z"]}])
def test_lists_and_dicts_become_pairs(given):
    assert repr(as_dictionary(given, "seeds").pairs) == repr(PAIRS)


@pytest.mark.parametrize("given", [["ab"], [("a", "b", "c")], [(0, 1)], {"a": None}, 3, "ab"])
def test_what_is_not_pairs_of_words_is_refused(given):
    with pytest.raises(InputError, match="Give pairs of words"):
        as_dictionary(given, "seeds")
