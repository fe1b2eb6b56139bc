"""The check for the optional neural library."""

from importlib import import_module

from bli_core.errors import InputError


def require_neural(what: str) -> None:
    """Raise `InputError` unless JAX and optax can be imported."""
    try:
        import_module("jax")
        import_module("optax")
    except ImportError as error:
        raise InputError(
            f"{what} needs JAX and optax, which are optional. "
            'Run pip install ".[neural]" in the checkout.'
        ) from error
