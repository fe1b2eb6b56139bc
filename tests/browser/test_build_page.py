"""Building, reviewing and exporting a dictionary between two languages that no dictionary joins."""

from contextlib import contextmanager, suppress

import psutil
import pytest
from driver import SHARED, click, download, pick, server, settle, type_into, visit, widget
from own_files import press, upload, vector_text
from planted import planted_languages
from playwright.sync_api import expect

from bli_core.storage.shelf import Shelf

SOURCE, TARGET, PLANTED = planted_languages(words=300)
TYPED = "\n".join(map(" = ".join, PLANTED.pairs[10:35]))
PAIR = "build?build_source=s&build_target=t"
ODD = "![x](y) <b>"


def stock():
    unrelated = planted_languages(words=300, seed=1)[1]
    for name, vectors in (("s", SOURCE), ("t", TARGET), ("unrelated", unrelated)):
        Shelf().add_language(name, vectors)


def build(page, text=None):
    if text:
        widget(page, "build_pairs").locator("textarea").fill(text)
    press(page, "build_button")


def exported(page):
    press(page, "build_export")
    lines = download(page, "build_export_tsv").decode().splitlines()
    page.keyboard.press("Escape")
    settle(page)
    return [line.split("\t") for line in lines]


def test_decisions_reach_the_export_survive_a_restart_and_are_undone(page, own_home):
    stock()
    card = widget(page, "build_card")
    with server(own_home) as (url, _):
        visit(page, f"{url}/{PAIR}")
        build(page, TYPED)
        type_into(page, "build_search", "s100")
        expect(card).to_contain_text("t100")
        press(page, "build_accept_1")
        expect(card).to_contain_text("accepted")
        type_into(page, "build_search", "s200")
        type_into(page, "build_correction", ODD)
        expect(card).to_contain_text(ODD)
        rows = exported(page)
        assert ["s100", "t100", "1", "1.0", "accepted"] in rows
        assert ["s200", ODD, "1", "1.0", "corrected"] in rows
        assert ["s200", "t200"] not in [row[:2] for row in rows]

    with server(own_home) as (url, _):
        visit(page, f"{url}/{PAIR}")
        expect(widget(page, "build_pairs").locator("textarea")).to_have_value(TYPED)
        build(page)
        expect(page.get_by_text("Tempered from 26 pairs")).to_be_visible()
        type_into(page, "build_search", "s200")
        expect(card).to_contain_text("corrected")
        press(page, "build_undo")
        expect(card).not_to_contain_text("corrected")
        expect(card).to_contain_text("t200")

        pick(page, "build_target", "unrelated")
        build(page, TYPED)
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text("What would help")
        expect(widget(page, "build_export")).to_have_count(0)


@pytest.fixture(scope="module")
def shared(browser, tmp_path_factory):
    with server(tmp_path_factory.mktemp("shared"), SHARED) as started:
        yield started


def bring_files(page, url):
    """A newcomer's way from the Build page to their own vectors, and back."""
    visit(page, f"{url}/build")
    click(page, "Use your own vector files")
    upload(page, "new-from-file", "s.vec", vector_text(SOURCE))
    upload(page, "new-to-file", "t.vec", vector_text(TARGET))
    press(page, "new-build")
    expect(widget(page, "build_target").locator("input")).to_have_value("t")


@contextmanager
def workers_paused(process):
    """So that a build cannot end before it is cancelled."""
    workers = psutil.Process(process.pid).children()
    for worker in workers:
        worker.suspend()
    try:
        yield
    finally:
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.resume()


def test_a_cancelled_build_loses_nothing_and_can_be_started_again(page, shared):
    url, process = shared
    button = widget(page, "build_button").get_by_role("button").first
    bring_files(page, url)
    build(page, TYPED)
    type_into(page, "build_search", "s100")
    press(page, "build_accept_1")
    before = exported(page)
    with workers_paused(process):
        button.click()
        expect(button).to_be_disabled()
        page.reload()
        press(page, "cancel-build")
    expect(page.get_by_text("Tempered from 25 pairs")).to_be_visible()
    expect(widget(page, "build_pairs").locator("textarea")).to_have_value(TYPED)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    assert exported(page) == before
    build(page)
    expect(page.get_by_text("Tempered from 26 pairs")).to_be_visible()


def test_visitors_keep_their_files_dictionaries_and_decisions_apart(new_page, shared):
    (url, _), ann, bob = shared, new_page(), new_page()
    bring_files(ann, url)
    build(ann, TYPED)
    type_into(ann, "build_search", "s200")
    type_into(ann, "build_correction", "secret")

    visit(bob, ann.url)
    expect(widget(bob, "build_source").locator("input")).to_have_value("English")
    # With the same files under the same names, only the cookie tells the two apart.
    bring_files(bob, url)
    expect(widget(bob, "build_pairs").locator("textarea")).to_have_value("")
    expect(widget(bob, "build_export")).to_have_count(0)
    expect(widget(bob, "build_undo").get_by_role("button").first).to_be_disabled()
    build(bob, TYPED)
    type_into(bob, "build_search", "s100")
    press(bob, "build_accept_1")

    def decided(page):
        return [row[:2] for row in exported(page) if row[4] in ("accepted", "corrected")]

    assert decided(bob) == [["s100", "t100"]]
    assert decided(ann) == [["s200", "secret"]]
