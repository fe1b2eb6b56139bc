"""Building, reviewing and exporting a dictionary between two languages that no dictionary joins."""

from driver import download, pick, server, settle, type_into, visit, widget
from planted import planted_languages
from playwright.sync_api import expect

from bli_core.storage.shelf import Shelf

SOURCE, TARGET, PLANTED = planted_languages(words=300)
TYPED = "\n".join(map(" = ".join, PLANTED.pairs[:25]))
PAIR = "build?build_source=s&build_target=t"
ODD = "![x](y) <b>"


def stock():
    unrelated = planted_languages(words=300, seed=1)[1]
    for name, vectors in (("s", SOURCE), ("t", TARGET), ("unrelated", unrelated)):
        Shelf().add_language(name, vectors)


def press(page, key):
    widget(page, key).get_by_role("button").first.click()
    settle(page)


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
