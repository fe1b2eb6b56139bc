"""A script that outlives its browser's connection."""

from types import SimpleNamespace

from streamlit.runtime import context
from streamlit.testing.v1 import AppTest

from bli_app.ui import session
from bli_core.storage.workspace import LOCAL

FORWARDED = SimpleNamespace(headers=[("host", "localhost"), ("via", "proxy")], cookies={})


def who():
    import streamlit as st

    from bli_app.ui import session

    st.text(session.visitor())


def connect(monkeypatch, client):
    monkeypatch.setattr(context, "_get_client_context", lambda: client)
    server = SimpleNamespace(get_client=lambda _: client)
    monkeypatch.setattr(session, "runtime", SimpleNamespace(get_instance=lambda: server))


def test_a_forwarded_visitor_does_not_become_the_owner(monkeypatch):
    connect(monkeypatch, FORWARDED)
    app = AppTest.from_function(who, default_timeout=60).run()
    name = app.text[0].value
    connect(monkeypatch, None)
    assert app.run().text[0].value == name != LOCAL
    unknown = AppTest.from_function(who, default_timeout=60).run()
    assert not unknown.text and not unknown.exception
