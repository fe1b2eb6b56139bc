"""The precomputed sweep, and running, cancelling and resuming one's own."""

from driver import click, download, settle, traces, visit, widget
from playwright.sync_api import expect

from bli_core.sweeps import shipped
from bli_core.sweeps.rows import from_csv


def press(page, key):
    widget(page, key).get_by_role("button").first.click()


def test_it_opens_on_the_shipped_sweep_and_runs_a_part_of_a_preset(app, page):
    page.set_viewport_size({"width": 1280, "height": 720})
    part = "goat-table-1.pairs=en-it&goat-table-1.seeds=25&goat-table-1.vocabulary=300"
    visit(page, f"{app}/experiments?{part}")
    expect(page.get_by_test_id("stTopNavLink").filter(has_text="Runs").first).to_be_visible()
    expect(page.get_by_test_id("stToolbar").get_by_text("more").filter(visible=True)).to_have_count(
        0
    )
    expect(page.get_by_text(shipped.COMMAND)).to_be_in_viewport()
    assert {"Procrustes", "GOAT", "Tempered"} < {
        each["name"] for each in traces(page, "sweep-seeds")
    }
    assert from_csv(download(page, "sweep_csv")) == shipped.shipped_rows()

    click(page, "GOAT paper", "tab")
    expect(page.get_by_text("Not comparable with the paper")).to_be_visible()
    click(page, "Run (3 rows)")
    expect(page.get_by_text("Your results")).to_be_visible()
    settle(page)
    header, row = download(page, "goat-table-1-tsv").decode().splitlines()
    assert "GOAT\tGOAT (paper)" in header
    assert row.startswith("en-it\t25\t") and row.endswith("no: bundled data")


def test_a_cancelled_grid_keeps_its_cells_and_resumes_after_a_reload(app, page):
    # The second method takes minutes, so Cancel always comes in time.
    methods = "grid_methods=Procrustes&grid_methods=iter-goat:preset%3Dpaper"
    address = f"{app}/experiments?experiment=Your+own+grid"
    stopped = page.get_by_text("Your sweep stopped with 1 row to go")
    visit(page, f"{address}&{methods}&grid_seeds=25&grid_vocabulary=5000")
    press(page, "sweep_run")
    expect(page.get_by_text("Cell 2 of 2")).to_be_visible()
    press(page, "cancel-sweep")
    expect(stopped).to_be_visible()
    (kept,) = from_csv(download(page, "sweep_csv"))
    assert traces(page, "sweep-seeds")[0]["y"] == [round(kept["p_at_1"], 2)]

    visit(page, address)
    press(page, "sweep_resume")
    expect(page.get_by_text("Cell 1 of 1: en to de, 25 seeds, Iterative GOAT")).to_be_visible()
    press(page, "cancel-sweep")
    expect(stopped).to_be_visible()
    assert from_csv(download(page, "sweep_csv")) == [kept]
    press(page, "sweep_delete")
    press(page, "confirm-yes")
    expect(page.get_by_text("Choose pairs, seed counts and methods")).to_be_visible()
