"""A reload shows what was on the screen, and the browser's Back goes back."""

from urllib.parse import parse_qs, urlparse

from driver import click, go_to, pick, settle, visit, widget
from playwright.sync_api import expect

from bli_core.inputs.bundled import bundled_dictionary


def reload(page):
    page.reload()
    settle(page)


def test_a_choice_survives_when_its_default_changes(app, page):
    visit(page, f"{app}/?source=German&vocabulary=300&methods=Procrustes")
    pick(page, "source", "French")
    click(page, "Run (about")
    reload(page)
    expect(page.get_by_text("French → English")).to_be_visible()


def test_an_added_dictionary_stays_chosen(app, page, tmp_path):
    mine = tmp_path / "mine.txt"
    lines = map("\t".join, bundled_dictionary("en", "it").pairs[100:260])
    mine.write_text("\n".join(lines), encoding="utf-8")
    visit(page, f"{app}/data")
    for place, language in enumerate(("English", "Italian")):
        page.get_by_role("radio", name="Already here").nth(place).click()
        settle(page)
        page.get_by_test_id("stMain").get_by_role("combobox").nth(place).click()
        click(page, language, "option")
    page.locator("input[type=file]").first.set_input_files(mine)
    settle(page)
    click(page, "Add and explore")
    expect(page.get_by_text("English → Italian")).to_be_visible()
    reload(page)
    expect(widget(page, "dictionary").locator("input")).to_have_value("mine.txt")


def test_saved_runs_keep_the_settings_and_deleted_ones_stay_deleted(app, home, page):
    visit(page, f"{app}/?vocabulary=310&seeds=33&methods=Procrustes")
    go_to(page, "Runs")
    page.get_by_test_id("stMain").get_by_role("button", name="Open").first.click()
    expect(page.get_by_role("heading", name="Compare")).to_be_visible()
    settle(page)
    expect(page.get_by_text("You are looking at saved runs")).to_be_visible()
    go_to(page, "Errors")
    [run_id] = parse_qs(urlparse(page.url).query)["run"]
    reload(page)
    click(page, "Back to the settings")
    expect(page.get_by_text("33 seeds · 277 test words")).to_be_visible()
    assert "run=" not in page.url

    go_to(page, "Runs")
    assert (home / "store" / "runs" / f"{run_id}.bli").exists()
    click(page, "Delete")
    widget(page, "confirm-yes").get_by_role("button").click()
    settle(page)
    reload(page)
    assert not (home / "store" / "runs" / f"{run_id}.bli").exists()


def settings(page):
    return [widget(page, key).locator("input").input_value() for key in ("source", "target")]


def test_back_and_forward_undo_and_redo_a_whole_swap(app, page):
    visit(page, f"{app}/?source=Spanish&target=Portuguese&vocabulary=300&methods=Procrustes")
    before, entries = page.url, page.evaluate("history.length")
    widget(page, "swap").get_by_role("button").first.click()
    settle(page)
    click(page, "Run (about")
    assert settings(page) == ["Portuguese", "Spanish"]
    assert page.evaluate("history.length") == entries + 1
    page.go_back()
    settle(page)
    assert (settings(page), page.url) == (["Spanish", "Portuguese"], before)
    expect(widget(page, "word").locator("input")).not_to_have_value("")
    page.go_forward()
    settle(page)
    assert settings(page) == ["Portuguese", "Spanish"]
