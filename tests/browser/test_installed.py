"""The product as pip installs it, away from the checkout."""

import json
import os
import subprocess
import sys

import pytest
from driver import ROOT, go_to, server, traces, visit


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """pip builds the wheel and installs it alone, ahead of the checkout on the path."""
    folder = tmp_path_factory.mktemp("site")
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*install, "--target", folder, ROOT], check=True)
    return folder


def test_the_wheel_claims_no_other_top_level_names(site):
    names = {path.name for path in site.iterdir() if path.suffix != ".dist-info"}
    assert names == {"bli_core", "bli_app", "bin"}


def test_evaluate_and_every_page_run_on_the_wheels_own_data(site, page, tmp_path):
    bli, env = str(site / "bin" / "bli"), {"PYTHONPATH": str(site)}

    def output(*command):
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | env, text=True)

    code = "from bli_core.inputs.bundled import DATA; from bli_app.server.launch import APP_FOLDER"
    folders = output(sys.executable, "-c", f"{code}; print(DATA, APP_FOLDER, sep='\\n')")
    assert folders.splitlines() == [str(site / "bli_core" / "data"), str(site / "bli_app")]
    flags = "--source mk --target en --method procrustes --seeds 1000 --json"
    assert json.loads(output(bli, "evaluate", *flags.split()))["p_at_1"] > 20
    with server(tmp_path, (bli, "app", "--port"), env, cwd=tmp_path) as (url, _):
        visit(page, url)
        assert len(traces(page, "accuracy")[0]["x"]) == 4
        for name in ("Spaces", "Trajectories", "Asymmetry", "Errors", "Learn", "Data", "Runs"):
            go_to(page, name)
            assert page.get_by_role("heading").count() > 0
