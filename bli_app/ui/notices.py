"""Messages from a callback or a dialog, for the page that is drawn next."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from bli_app.ui.session import workspace
from bli_app.ui.waiting import say_now
from bli_core.errors import InputError


def describe(error: InputError | OSError) -> str:
    """A message for the person at this browser."""
    return str(error) if isinstance(error, InputError) else workspace().write_failure(error)


def notify(kind: Literal["success", "error"], text: str) -> None:
    st.session_state.setdefault("notices", []).append((kind, text))


@contextmanager
def errors_as_notices() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        notify("error", describe(error))


def draw_notices() -> None:
    # One container, so that what follows keeps its place and its state.
    say_now(st.session_state.pop("notices", []), st.container())
