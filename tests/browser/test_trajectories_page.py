from driver import click, settle, traces, visit, widget
from playwright.sync_api import expect


def test_both_methods_climb_from_one_start(app, page):
    visit(page, f"{app}/trajectories")
    sgm, goat, _ = traces(page, "steps-objective")
    assert sgm["y"][0] == goat["y"][0] and all(t["y"] == sorted(t["y"]) for t in (sgm, goat))
    click(page, "Landscape", "tab")
    assert [trace["type"] for trace in traces(page, "landscape")] == ["contour"] + ["scatter"] * 2
    widget(page, "from_step").get_by_role("slider").press("ArrowRight")
    page.wait_for_url("**from_step=1**")
    settle(page)
    assert len(traces(page, "landscape")[1]["x"]) == len(sgm["x"]) - 1


def test_the_steps_play_pause_and_stop_at_the_end(app, page):
    visit(
        page,
        f"{app}/trajectories?view=Player&word=night&step=2&vocabulary=1000&goat.max_steps=7&sgm.max_steps=3",
    )
    expect(page.get_by_text("Step 2 around night")).to_be_visible()
    expect(widget(page, "mass-GOAT")).to_contain_text("nacht ✓")
    play = widget(page, "play").get_by_role("button")
    play.click()
    expect(play).to_contain_text("Pause")
    expect(page.get_by_text("Step 7 around night")).to_be_visible()
    expect(play).to_contain_text("Play")
    expect(widget(page, "matrices")).to_contain_text("ended at step 3")
    play.click()
    expect(play).to_contain_text("Pause")
    play.click()
    expect(play).to_contain_text("Play")
    assert page.get_by_text("Step 7 around night").count() == 0


def test_missing_methods_are_offered_and_rounds_are_drawn(app, page):
    visit(page, f"{app}/trajectories?view=By+round&methods=Procrustes&vocabulary=400")
    click(page, "Run Combination EP")
    right = traces(page, "round-pairs")[0]
    assert right["name"] == "Right" and len(right["y"]) == 20 and right["y"][-1] > right["y"][0]
