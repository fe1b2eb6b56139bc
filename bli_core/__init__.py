"""Bilingual lexicon induction."""
