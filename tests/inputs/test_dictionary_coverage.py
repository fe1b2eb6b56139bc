import numpy as np

from bli_core.inputs.coverage import coverage
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.vectors import Vectors


def cover(pairs, source, target):
    def language(words):
        return Vectors("language", tuple(words), np.ones((len(words), 2), np.float32))

    return coverage(Dictionary("pairs", tuple(pairs)), language(source), language(target))


def test_rows_keep_file_order_and_every_translation():
    pairs = [("b", "x"), ("ice cream", "y"), ("a", "y"), ("b", "y"), ("B", "x"), ("a", "z")]
    found = cover(pairs, ["a", "b"], ["x", "y"])
    assert found.rows.tolist() == [[1, 0], [0, 1], [1, 1]]
    assert (found.total_pairs, found.covered_pairs, found.share) == (6, 3, 0.5)
    assert (found.missing_source, found.missing_target) == (("ice cream",), ("z",))
    assert not found.looks_swapped


def test_exact_form_first_then_the_most_frequent_case():
    found = cover([("us", "TÜR"), ("Us", "tür")], ["US", "us"], ["Tür", "TÜr"])
    assert found.rows.tolist() == [[1, 0], [0, 0]]
    assert found.notes[0] == "Source words matched in another case: 1 (“Us” as “US”)."


def test_accent_encodings_match():
    found = cover([("cafe\u0301", "Tür")], ["café"], ["Tu\u0308r"])
    assert (found.rows.tolist(), found.notes) == ([[0, 0]], ())


def test_swapped_columns_are_reported_not_mended():
    found = cover([("x", "a"), ("y", "b"), ("n", "n")], ["a", "b", "n"], ["x", "y", "n"])
    assert found.looks_swapped and found.rows.tolist() == [[2, 2]]
    assert "1 of 3 pairs are covered as given, and 3 when swapped" in found.notes[0]


def test_nothing_covered():
    found = cover([("q", "r")], ["a"], ["x"])
    assert found.rows.shape == (0, 2) and not found.looks_swapped
