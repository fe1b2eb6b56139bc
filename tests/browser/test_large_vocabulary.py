"""Past about 32,000 words a side, whole searches wait for Find, and can be cancelled."""

import pytest
from driver import click, go_to, traces, visit, workers_paused
from planted import planted_languages
from playwright.sync_api import expect

from bli_core.inputs.dictionary import Dictionary
from bli_core.storage.workspace import Workspace

WORDS = 33_000
SETTINGS = f"source=s&target=t&protocol=Open&candidates={WORDS}&seeds=50&methods=Procrustes"


@pytest.fixture
def large(app, home, monkeypatch):
    """The address of Compare for two large languages, of which 300 words are in a dictionary."""
    monkeypatch.setenv("BLI_HOME", str(home))
    source, target, pairs = planted_languages(WORDS, dimension=12)
    workspace = Workspace()
    workspace.add_language("s", source)
    workspace.add_language("t", target)
    name = workspace.keep_dictionary("s", "t", Dictionary("large", pairs.pairs[:300]))
    yield f"{app}/?{SETTINGS}"
    workspace.remove_dictionary(name)
    workspace.remove_language("s")
    workspace.remove_language("t")


def test_searches_wait_for_find_survive_a_reload_and_can_be_cancelled(large, served, page):
    visit(page, large)
    click(page, "Run")
    expect(page.get_by_text(f"{WORDS:,} candidates")).to_be_visible()
    assert traces(page, "accuracy")[0]["x"][0] > 90
    plots, progress = page.locator(".js-plotly-plot"), page.get_by_test_id("stProgress")
    for name in ("Spaces", "Errors"):
        go_to(page, name)
        expect(plots.first).to_be_visible()

    go_to(page, "Asymmetry")
    click(page, "Hubs", "tab")
    expect(plots).to_have_count(0)
    with workers_paused(served[1]):
        page.get_by_role("button", name="Find the hubs").click()
        expect(progress).to_contain_text("The hubs")
        page.reload()
        expect(page.get_by_text("This searches a large vocabulary")).to_be_visible()
        expect(progress).to_contain_text("The hubs")
        expect(page.get_by_role("button", name="Find")).to_have_count(0)
        page.get_by_role("tab", name="Mutual pairs").click()
        expect(page.get_by_role("button", name="Find the round trips")).to_be_visible()
        expect(progress).to_contain_text("The hubs")
        click(page, "Cancel")
    expect(page.get_by_text("Cancelled: The hubs.")).to_be_visible()

    for tab in ("Mutual pairs", "Hubs", "Neighbourhoods"):
        click(page, tab, "tab")
        expect(plots).to_have_count(0)
        click(page, "Find")
        expect(plots.first).to_be_visible()
    # The round trips that were found serve these too.
    for tab in ("Reranking", "One word"):
        click(page, tab, "tab")
        expect(plots.first).to_be_visible()
