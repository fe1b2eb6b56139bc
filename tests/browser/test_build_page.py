"""Building, reviewing and exporting a dictionary between two languages that no dictionary joins."""

import numpy as np
import pytest
from driver import (
    SHARED,
    click,
    download,
    pick,
    server,
    settle,
    type_into,
    visit,
    widget,
    workers_paused,
)
from own_files import press, type_pairs, upload, vector_text
from planted import planted_languages
from playwright.sync_api import expect

from bli_core.storage.workspace import Workspace

SOURCE, TARGET, PLANTED = planted_languages(words=300)
TYPED = "\n".join(map(" = ".join, PLANTED.pairs[10:35]))
PAIR = "build?build_source=s&build_target=t"
ODD = "![x](y) <b>"


def stock():
    unrelated = planted_languages(words=300, seed=1)[1]
    for name, vectors in (("s", SOURCE), ("t", TARGET), ("unrelated", unrelated)):
        Workspace().add_language(name, vectors)


def build(page, text=None):
    if text:
        widget(page, "build_pairs").locator("textarea").fill(text)
    press(page, "build_button")


def card_button(page, icon):
    return widget(page, "build_card").get_by_role("button").filter(has_text=icon).first


def decide(page, icon):
    card_button(page, icon).click()
    settle(page)


def shown_word(page):
    return page.get_by_role("heading", level=3).inner_text()


def exported(page):
    press(page, "build_export")
    lines = download(page, "build_export_tsv").decode().splitlines()
    page.keyboard.press("Escape")
    settle(page)
    return [line.split("\t") for line in lines]


def decided(page):
    return [row[:2] for row in exported(page) if row[4] in ("accepted", "corrected")]


def test_a_dictionary_and_its_decisions_survive_a_restart_and_a_failed_build(page, own_home):
    stock()
    card = widget(page, "build_card")
    with server(own_home) as (url, _):
        visit(page, f"{url}/{PAIR}")
        build(page, TYPED)
        type_into(page, "build_search", "s100")
        expect(card).to_contain_text("t100")
        decide(page, "check")
        expect(card).to_contain_text("accepted")
        type_into(page, "build_search", "s200")
        type_into(page, "build_correction", ODD)
        expect(card).to_contain_text(ODD)
        rows = exported(page)
        assert ["s100", "t100", "1", "1.0", "accepted"] in rows
        assert ["s200", ODD, "1", "1.0", "corrected"] in rows
        assert ["s200", "t200"] not in [row[:2] for row in rows]

    with server(own_home) as (url, _):
        visit(page, f"{url}/build")
        assert page.url == f"{url}/{PAIR}"
        expect(widget(page, "build_pairs").locator("textarea")).to_have_value(TYPED)
        expect(page.get_by_text("300 words, 25 pairs, 2 decisions")).to_be_visible()
        assert exported(page) == rows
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

        click(page, "s to t")
        before = exported(page)
        pick(page, "build_method", "Procrustes")
        build(page, "s1 = t2\ns2 = t3\ns3 = t1")
        page.reload()
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text("What would help")
        press(page, "build_undo")
        assert exported(page) == before


@pytest.fixture(scope="module")
def shared(browser, tmp_path_factory):
    with server(tmp_path_factory.mktemp("shared"), SHARED) as started:
        yield started


def bring_files(page, url, target=TARGET, pairs=None):
    """A newcomer's way from the Build page to their own vectors, and back."""
    visit(page, f"{url}/build?build_source=English")
    click(page, "Use your own vector files")
    upload(page, "new-from-file", "s.vec", vector_text(SOURCE))
    upload(page, "new-to-file", "t.vec", vector_text(target))
    if pairs:
        type_pairs(page, "pairs", pairs)
    press(page, "new-build")
    expect(widget(page, "build_target").locator("input")).to_have_value("t")


def test_a_cancelled_build_loses_nothing_and_can_be_started_again(page, shared):
    url, process = shared
    button = widget(page, "build_button").get_by_role("button").first
    bring_files(page, url)
    build(page, TYPED)
    type_into(page, "build_search", "s100")
    decide(page, "check")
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
    expect(bob.get_by_text("Saved dictionaries")).to_have_count(0)
    # With the same files under the same names, only the cookie tells the two apart.
    bring_files(bob, url)
    expect(widget(bob, "build_pairs").locator("textarea")).to_have_value("")
    expect(widget(bob, "build_export")).to_have_count(0)
    expect(widget(bob, "build_undo").get_by_role("button").first).to_be_disabled()
    build(bob, TYPED)
    type_into(bob, "build_search", "s100")
    decide(bob, "check")

    assert decided(bob) == [["s100", "t100"]]
    assert decided(ann) == [["s200", "secret"]]


def test_pairs_that_are_brought_are_kept_whole_and_replace_none_unasked(page, shared):
    box, listed = widget(page, "build_pairs").locator("textarea"), f"{TYPED}\nrare = Word"
    bring_files(page, shared[0], pairs=listed)
    page.reload()
    expect(box).to_have_value(listed)
    build(page)
    assert ["rare", "Word", "1", "1.0", "seed"] in exported(page)

    bring_files(page, shared[0], pairs="s90 = t90\nchat = cat")
    page.reload()
    expect(widget(page, "build_offered")).to_contain_text("2 pairs, 1 of them with vectors")
    expect(box).to_have_value(listed)
    click(page, "Add to the known pairs")
    expect(box).to_have_value(f"{listed}\ns90 = t90\nchat = cat")
    expect(widget(page, "build_offered")).to_have_count(0)

    page.locator('[class*="st-key-build_delete_"]').get_by_role("button").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("300 words, 28 pairs")
    press(page, "confirm-yes")
    expect(box).to_have_value("")
    expect(widget(page, "build_export")).to_have_count(0)


def double_click(page, button):
    """The worst case: the second click falls just as another button has taken the place."""
    button.hover()
    button.evaluate(
        """button => new Promise(done => {
            const {x, y, width, height} = button.getBoundingClientRect();
            const under = () => document.elementFromPoint(x + width / 2, y + height / 2);
            const card = () => document.querySelector(".st-key-build_card").textContent;
            const before = card();
            new MutationObserver((_, observer) => {
                if (card() === before) return;
                observer.disconnect();
                done(under().click());
            }).observe(document.body, {childList: true, characterData: true, subtree: true});
            under().click();
        })"""
    )
    settle(page)


def click_first_row(page):
    grid = page.get_by_test_id("stDataFrame").bounding_box()
    page.mouse.click(grid["x"] + 40, grid["y"] + 50, delay=50)
    page.wait_for_timeout(300)  # The grid waits a moment for more clicks.
    settle(page)


def test_no_decision_is_made_that_nobody_meant(page, shared):
    orphaned = {f"t{number}" for number in range(50, 70)}
    rows = np.flatnonzero([word not in orphaned for word in TARGET.words])
    bring_files(page, shared[0], TARGET.take(rows))
    build(page, f"{TYPED}\ns100 = t250")
    card, field = widget(page, "build_card"), widget(page, "build_correction").locator("input")

    click(page, "Confirm next", "tab")
    first = shown_word(page)
    field.fill("half-ty")
    double_click(page, card_button(page, "check"))
    assert shown_word(page) != first
    expect(field).to_have_value("")
    assert [word for word, _ in decided(page)] == [first]

    second_tab = page.context.new_page()
    visit(second_tab, page.url)
    second = shown_word(page)
    double_click(page, card_button(page, "close"))
    expect(card.get_by_text("rejected")).to_have_count(1)
    type_into(page, "build_correction", "T200")
    press(second_tab, "build_undo")
    assert decided(second_tab) == [[second, "T200"]]

    click(page, "Doubtful seeds", "tab")
    decide(page, "close")
    assert shown_word(page) == "s100"

    click(page, "Look up", "tab")
    for word in ("s15", second):
        type_into(page, "build_search", word)
        click_first_row(page)
        assert shown_word(page) == word
    page.reload()
    expect(card.get_by_text("rejected")).to_have_count(1)
    assert shown_word(page) == second
