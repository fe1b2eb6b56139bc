import pytest


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's saved work."""
    home = tmp_path_factory.mktemp("bli-home")
    monkeypatch.setenv("BLI_HOME", str(home))
    return home
