import csv
import io
import sys
from urllib.parse import parse_qs, urlparse

import psutil
import pytest
from driver import (
    ROOT,
    click,
    download,
    go_to,
    pick,
    selected_word,
    server,
    settle,
    traces,
    type_into,
    visit,
    widget,
)
from playwright.sync_api import expect

from bli_core import load_task, run_method


def scores(page):
    bars = traces(page, "accuracy")[0]
    return dict(zip(bars["y"], bars["x"], strict=True))


def test_it_opens_on_the_finished_example(app, page):
    visit(page, app)
    shown = scores(page)
    assert shown["Procrustes"] < 10 < shown["SGM"] < shown["GOAT"]
    assert page.get_by_role("alert").count() == 0


def test_new_settings_wait_for_run_and_then_live_in_the_url(app, page, new_page):
    visit(page, app)
    pick(page, "target", "Russian")
    widget(page, "swap").get_by_role("button").first.click()
    settle(page)
    type_into(page, "vocabulary", 600)
    type_into(page, "seeds", 60)
    expect(page.get_by_text("Below are the earlier results")).to_be_visible()
    expect(page.get_by_text("English → German")).to_be_visible()
    click(page, "Run (about")
    expect(page.get_by_text("Russian → English")).to_be_visible()
    expected = run_method(load_task("ru", "en", seeds=60, vocabulary=600), "goat").accuracy
    assert scores(page)["GOAT"] == pytest.approx(expected.percent)

    other = new_page()
    visit(other, page.url)
    assert scores(other) == scores(page)


def test_translations_can_be_searched_downloaded_and_clicked(app, page):
    visit(page, app)
    type_into(page, "search", "NIGHT")
    rows = list(
        csv.DictReader(
            io.StringIO(download(page, "translations-tsv").decode()), dialect="excel-tab"
        )
    )
    assert (rows[0]["Source"], rows[0]["Gold"]) == ("night", "nacht") and len(rows) < 20
    assert rows[0]["GOAT right"] == str(rows[0]["GOAT"] == "nacht")
    grid = widget(page, "translations").get_by_test_id("stDataFrame")
    grid.hover(position={"x": 45, "y": 50})
    page.wait_for_timeout(500)  # The grid takes a click only once it has seen the pointer.
    grid.click(position={"x": 40, "y": 50}, delay=100)
    page.wait_for_url(lambda url: "word=night" in url)
    assert grid.get_by_label("Download as CSV").locator("visible=true").count() == 0
    go_to(page, "Trajectories")
    assert selected_word(page) == "night"


def test_the_page_stays_live_during_a_run_which_can_be_cancelled(app, page):
    visit(page, f"{app}/?methods=Iterative+GOAT&iter-goat.preset=paper&vocabulary=5000")
    expect(page.get_by_text("Press Run to compute")).to_be_visible()
    page.get_by_role("button", name="Run (about").click()
    expect(page.get_by_test_id("stProgress")).to_contain_text("Iterative GOAT")
    page.get_by_test_id("stTopNavLink").filter(has_text="Runs", visible=True).first.click()
    expect(page.get_by_role("heading", name="Runs")).to_be_visible()
    click(page, "Cancel")
    expect(page.get_by_role("button", name="Run (about")).to_be_enabled()
    visit(page, f"{app}/?vocabulary=300")
    assert len(scores(page)) == 4, "the next run is not held up"


def test_impossible_settings_are_explained(app, page):
    visit(page, f"{app}/?seeds=700&vocabulary=500")
    expect(page.get_by_role("alert")).to_contain_text("700 seeds leave nothing to test")
    visit(page, f"{app}/?seeds=0&vocabulary=300")
    expect(page.get_by_text("Procrustes needs at least 1 seed")).to_be_visible()
    assert list(scores(page)) == ["SGM", "GOAT", "Copying the word"]


def test_streamlit_run_is_private_and_serves_a_deep_link_at_once(page, tmp_path):
    command = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), "--server.port")
    with server(tmp_path, command, cwd=tmp_path) as (url, process):
        visit(page, f"{url}/spaces?target=Japanese&vocabulary=400&word=water&aligned=0")
        expect(page.get_by_text("English → Japanese")).to_be_visible()
        expect(page.get_by_text("before alignment")).to_be_visible()
        assert parse_qs(urlparse(page.url).query)["word"] == ["water"]
        listening = [
            c for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"
        ]
        assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}


def test_run_takes_a_click_straight_from_the_methods_field(app, page):
    visit(page, f"{app}/?vocabulary=120&methods=Procrustes")
    pick(page, "methods", "Tempered")
    page.keyboard.press("Escape")
    click(page, "Run (about")
    expect(page.get_by_text("to compute Tempered")).to_have_count(0)
