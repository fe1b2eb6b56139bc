from urllib.parse import parse_qs, urlparse

import pytest
from driver import click, settle, traces, type_into, visit, widget
from playwright.sync_api import expect

# Each chapter's slider, and the chart that it moves.
CHAPTERS = {
    "Shapes": ("tour_turn", "tour-shapes"),
    "Seeds": ("tour_seeds", "tour-seeds"),
    "Graphs": ("tour_swaps", "tour-graphs"),
    "Steps": ("tour_sharpness", "tour-first-step"),
    "Topics": ("tour_power", "tour-spectrum"),
    "Hubs": ("tour_penalty", "tour-hubs"),
    "Scores": ("tour_candidates", "tour-candidates"),
}


def query(page):
    return {key: values[0] for key, values in parse_qs(urlparse(page.url).query).items()}


def nudge(page, key):
    widget(page, key).get_by_role("slider").press("ArrowRight")
    page.wait_for_function("key => new URLSearchParams(location.search).has(key)", arg=key)
    settle(page)


def named(page, key, name):
    return next(trace for trace in traces(page, key) if trace["name"] == name)


def test_the_tour_is_walked_and_every_slider_moves_its_figure(app, page):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, f"{app}/learn")
    for number, (name, (slider, chart)) in enumerate(CHAPTERS.items(), 1):
        if number > 1:
            click(page, "Next")
            assert query(page)["chapter"] == name
        expect(widget(page, "tour").get_by_role("heading")).to_contain_text(f"{number}. ")
        before = repr(traces(page, chart))
        expect(widget(page, chart)).to_be_in_viewport(ratio=1)
        nudge(page, slider)
        assert repr(traces(page, chart)) != before
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    click(page, "Previous")
    assert query(page)["chapter"] == "Hubs"


def test_a_deep_link_needs_no_run_and_leads_on_to_the_playground(app, page):
    # With more seeds than words, no run can start.
    visit(page, f"{app}/learn?chapter=Steps&target=Russian&seeds=9000&word=water&tour_sharpness=20")
    expect(page.get_by_text("English → Russian")).to_be_visible()
    expect(page.get_by_text("The first step for “water”")).to_be_visible()
    assert "✓ вода" in named(page, "tour-first-step", "Soft")["y"]

    visit(page, f"{app}/learn?chapter=Steps&word=water")
    click(page, "Try both steps in the playground", "link")
    expect(widget(page, "polytope")).to_be_visible()
    assert query(page)["word"] == "water"


def test_editing_the_gradient_moves_the_steps(app, page):
    visit(page, f"{app}/trajectories?view=Playground&toy_regularisation=500")
    expect(page.get_by_text("Q₁ and Q₂ tie")).to_be_visible()
    assert named(page, "polytope", "Soft step")["x"] == pytest.approx([0], abs=1e-3)

    click(page, "A near tie")
    assert named(page, "polytope", "Hard step")["x"] == pytest.approx([0.5])
    assert named(page, "polytope", "Soft step")["x"] == pytest.approx([0.5], abs=1e-3)
    type_into(page, "g21", "")
    expect(widget(page, "g21").locator("input")).to_have_value("2")
    expect(page.get_by_text("Q₁ and Q₂ tie")).to_be_visible()
    type_into(page, "g11", "1e308")
    expect(page.get_by_text("too large to add up")).to_be_visible()
    type_into(page, "g11", 9)
    assert float(query(page)["g11"]) == 9
    assert named(page, "polytope", "Hard step")["x"] == pytest.approx([0.5])
    assert named(page, "polytope", "Hard step")["y"][0] < 0


def test_noisy_graphs_follow_the_correlation(app, page):
    visit(page, f"{app}/trajectories?view=Playground&toy=Noisy+graphs")
    assert len(set(named(page, "shuffles", "FAQ")["y"])) > 1
    assert len(set(named(page, "shuffles", "GOAT")["y"])) == 1
    assert any(0 < size < 1 for size in named(page, "toy-steps", "FAQ")["y"])
    shared = len(named(page, "toy-graphs", "Both")["x"])
    nudge(page, "toy_correlation")
    assert len(named(page, "toy-graphs", "Both")["x"]) > shared
