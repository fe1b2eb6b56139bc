from importlib.util import find_spec

import pytest

from bli_core import METHODS


@pytest.fixture(params=METHODS)
def method(request):
    """Each estimator class in turn."""
    if request.param == "lnmap" and not find_spec("jax"):
        pytest.skip("JAX is not installed")
    return METHODS[request.param]
