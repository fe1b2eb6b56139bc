"""Bilingual lexicon induction: align two sets of word vectors, and translate between them.

>>> from bli_core import Tempered, load_task
>>> task = load_task("es", "pt", seeds=25, vocabulary=1000)
>>> X, Y = task.source.matrix, task.target.matrix
>>> X_shared, Y_shared = Tempered().fit(X, Y, task.seeds).transform(X, Y)
"""

import lazy_loader

# Lazily, so that commands and the server start without waiting for NumPy and numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
