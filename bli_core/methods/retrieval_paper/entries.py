"""Registry entries for the retrieval paper's baselines."""

from bli_core.methods.description import Method

METHODS: tuple[Method, ...] = ()
