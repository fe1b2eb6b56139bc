import pytest

import bli_core
from docs.api_reference import PAGE, docstring, reference


def test_the_page_is_up_to_date():
    assert PAGE.read_text(encoding="utf-8") == reference(), "Run `make docs`."


@pytest.mark.parametrize("name", sorted(set(bli_core.__all__) - {"METHODS"}))
def test_every_exported_name_has_a_docstring(name):
    assert docstring(getattr(bli_core, name))
