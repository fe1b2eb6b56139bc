import math

import numpy as np
import pytest
from driver import (
    click,
    click_point,
    download,
    point_on_screen,
    selected_word,
    settle,
    traces,
    type_into,
    visit,
    widget,
)
from playwright.sync_api import expect


def language(page, name, key="map"):
    trace = next(trace for trace in traces(page, key) if trace["name"] == name)
    return trace["text"], np.column_stack([trace["x"], trace["y"]])


def listed(page):
    return [
        line.split("\t")[0] for line in download(page, "map-words-tsv").decode().splitlines()[1:]
    ]


def gap(page):
    return np.linalg.norm(language(page, "English")[1] - language(page, "German")[1], axis=1).mean()


def test_alignment_and_methods_move_the_source_alone(app, page):
    visit(page, f"{app}/spaces")
    fixed, after = language(page, "German")[1], gap(page)
    click(page, "Procrustes", "radio")
    assert np.allclose(language(page, "German")[1], fixed, atol=1e-3) and gap(page) > after
    widget(page, "aligned").get_by_role("slider").press("Home")
    expect(page.get_by_text("before alignment")).to_be_visible()
    settle(page)
    assert np.allclose(language(page, "German")[1], fixed, atol=1e-3) and gap(page) > 1.3 * after
    click(page, "3D", "radio")
    assert {trace["type"] for trace in traces(page, "map")} == {"scatter3d"}


def test_click_lasso_and_search_fill_the_table(app, page):
    visit(page, f"{app}/spaces?pairs=50")
    words, points = language(page, "English")
    everything = np.concatenate([points, language(page, "German")[1]])
    lonely = np.sort(np.linalg.norm(points[:, None] - everything, axis=2))[:, 1].argmax()
    click_point(page, "map", *points[lonely].tolist())
    assert [selected_word(page)] == listed(page) == [words[lonely]]

    widget(page, "map").get_by_label("Lasso Select").click()
    left, top = point_on_screen(page, "map", 0, 0)
    circle = [(left + 90 * math.cos(a / 2), top + 90 * math.sin(a / 2)) for a in range(13)]
    page.mouse.move(*circle[0])
    page.mouse.down()
    for place in circle:
        page.mouse.move(*place, steps=2)
    page.mouse.up()
    settle(page)
    assert len(listed(page)) > 3 and set(listed(page)) <= set(words)

    assert "night" not in words
    type_into(page, "map_search", "nacht")
    assert "night" in listed(page) and "night" in language(page, "English")[0]


def test_a_neighbour_can_be_followed(app, page):
    visit(page, f"{app}/spaces?scope=Around+one+word&word=night")
    expect(page.get_by_text("rank correlation")).to_be_visible()
    words, points = language(page, "English", "zoom")
    assert words[0] == "night" and "nacht" in language(page, "German", "zoom")[0]
    click_point(page, "zoom", *points[words.index("week")].tolist())
    assert selected_word(page) == "week"


@pytest.mark.timeout(480)  # A fresh install compiles UMAP first.
def test_umap_never_blocks_the_page_and_is_then_at_hand(app, page, new_page):
    page.goto(f"{app}/spaces?vocabulary=300&projection=UMAP")
    expect(page.get_by_test_id("stProgress").filter(has_text="UMAP")).to_be_visible()
    expect(page.get_by_text("PCA of the German words")).to_be_visible()
    expect(page.get_by_text("UMAP of the German words")).to_be_visible(timeout=400_000)
    settle(page)
    other = new_page()
    visit(other, f"{app}/spaces?vocabulary=300&projection=UMAP&aligned=0")
    assert np.array_equal(language(other, "German")[1], language(page, "German")[1])
    assert gap(other) > 2 * gap(page)


def test_likeness_is_measured_on_request(app, page):
    visit(page, f"{app}/spaces?scope=Likeness")
    assert page.get_by_test_id("stMetric").count() == 0
    click(page, "Measure")
    values = page.get_by_test_id("stMetricValue")
    expect(values).to_have_count(3)
    assert 0.3 < float(values.nth(2).inner_text()) < 1
