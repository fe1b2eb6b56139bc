"""The Data and Runs pages, as a person uses them."""

import io
import threading
import zipfile
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from driver import (
    SHARED,
    click,
    download,
    go_to,
    pick,
    pick_in,
    server,
    settle,
    traces,
    type_into,
    visit,
    widget,
)
from own_files import ODD_WORDS, own_files, press, take_from, tick, type_pairs, upload
from playwright.sync_api import expect

from bli_core import SavedRuns, read_run
from bli_core.storage.store import Store
from bli_core.storage.workspace import Workspace

SOURCE, TARGET, PAIRS = own_files()
# Nothing can be run with these settings, so the pages have no finished run, and no test waits.
NO_RUN = "seeds=9000"
PAGES = [path.stem.title() for path in (Path(__file__).parents[2] / "pages").glob("*.py")]


def main_area(page):
    return page.get_by_test_id("stMain")


def bring_and_explore(page):
    upload(page, "new-from-file", "<b>elvish.vec", SOURCE)
    upload(page, "new-to-file", "dwarvish.vec.gz", TARGET)
    upload(page, "new-pairs-file", "list.tsv", PAIRS)
    press(page, "new-explore")
    expect(main_area(page)).to_contain_text("<b>elvish → dwarvish · closed protocol · 12 seeds")
    settle(page)


def answer_questions_about_a_file(page):
    def choose(label, option):
        pick_in(page, page.get_by_role("combobox", name=label), option, exact=False)

    wide = "door;porte;Tür\ndog;chien;Hund\n"
    upload(page, "new-pairs-file", "wide.csv", wide.encode("cp1252"))
    expect(main_area(page)).to_contain_text("not UTF-8 text")
    choose("Encoding", "cp1252")
    expect(main_area(page)).to_contain_text("does not show which two columns")
    expect(main_area(page).get_by_test_id("stDataFrame")).to_contain_text("chien")
    choose("Words", "Tür")
    choose("Translations", "door")
    expect(main_area(page)).to_contain_text("“Tür” → “door”, “Hund” → “dog”")
    press(page, "new-pairs-remove")
    # The answers were about that file alone.
    upload(page, "new-pairs-file", "wide.csv", wide.encode())
    expect(main_area(page)).to_contain_text("does not show which two columns")
    press(page, "new-pairs-remove")


def test_own_files_are_explored_kept_exported_imported_and_deleted(new_page, tmp_path):
    home, scratch, page = tmp_path / "home", tmp_path / "scratch", new_page()
    scratch.mkdir()
    saved = SavedRuns(Workspace(store=Store(home)))
    with server(home, env={"TMPDIR": str(scratch)}) as (url, _):
        visit(page, f"{url}/data?{NO_RUN}")
        answer_questions_about_a_file(page)
        upload(page, "new-from-file", "list.tsv", PAIRS)
        expect(main_area(page)).to_contain_text("dictionary")
        expect(widget(page, "new-explore").get_by_role("button").first).to_be_disabled()
        press(page, "new-from-remove")
        upload(page, "new-from-file", "a.vec", SOURCE)
        shown = main_area(page).inner_text().replace("\u2060", "")
        assert all(word in shown for word in ("Words: 200", "Dimension: 8", *ODD_WORDS))
        press(page, "new-from-remove")
        bring_and_explore(page)
        assert traces(page, "accuracy")[0]["x"][:3] == [100, 100, 100]
    assert not list(scratch.glob("bli-*"))
    assert not (home / "cache").exists()

    with server(home) as (url, _):
        visit(page, f"{url}/data?{NO_RUN}&data_section=Added")
        main_area(page).get_by_role("button", name="Remove").first.click()
        press(page, "confirm-no")
        assert len(saved.workspace.added_languages()) == 2
        main_area(page).get_by_role("button", name="Remove").first.click()
        press(page, "confirm-yes")
        assert list(saved.workspace.added_languages()) == ["dwarvish"]

        go_to(page, "Runs")
        tick(page, 1)
        tick(page, 2)
        bars = traces(page, "saved-closed-accuracy")[0]
        assert (sorted(bars["y"]), bars["x"]) == (["GOAT", "Procrustes", "SGM"], [100] * 3)
        click(page, "Export", "tab")
        pick(page, "export-run", "GOAT")
        (run_id,) = (each.id for each in saved.listings() if each.summary["method"] == "goat")
        exported = download(page, f"download-run-{run_id}")
        (tmp_path / "run.bli").write_bytes(exported)
        assert set(ODD_WORDS) < set(read_run(tmp_path / "run.bli").task.source.words)
        vectors = zipfile.ZipFile(io.BytesIO(download(page, f"download-vectors-{run_id}")))
        assert vectors.read("source.vec").startswith(b"25 8\n<b> ")

        press(page, "delete-runs")
        press(page, "confirm-yes")
        assert saved.ids() == []
        press(page, "import-run")
        upload(page, "run-file", "cut.bli", exported[:-50])
        expect(main_area(page)).to_contain_text("cut.bli is damaged")
        upload(page, "run-file", "run.bli", exported)
        page.keyboard.press("Escape")
        press(page, "open-runs")
        expect(main_area(page)).to_contain_text("<b>elvish → dwarvish")
        for name in sorted(PAGES):
            go_to(page, name)
            expect(main_area(page).get_by_role("heading", level=1)).to_contain_text(name)
            assert page.get_by_test_id("stAlertContentError").count() == 0
        assert [each.imported for each in saved.listings()] == [True]


class Publisher(BaseHTTPRequestHandler):
    """Has English and a dictionary, and stalls towards the end of German."""

    def do_GET(self):
        files = {"wiki.en.vec": SOURCE, "wiki.de.vec": SOURCE, "en-de.0-5000.txt": PAIRS}
        name = self.path.rpartition("/")[2]
        if name not in files:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(files[name])))
        self.end_headers()
        stalls = name == "wiki.de.vec"
        with suppress(OSError):
            self.wfile.write(files[name][: -1000 if stalls else None])
        if stalls:
            self.server.finished.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher():
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as stand_in:
        stand_in.finished = threading.Event()
        threading.Thread(target=stand_in.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{stand_in.server_port}"
        yield {"BLI_DOWNLOAD_URL": address, "no_proxy": "127.0.0.1"}
        stand_in.finished.set()
        stand_in.shutdown()


def test_downloads_paths_and_typed_lists(page, publisher, tmp_path):
    workspace, scratch = Workspace(store=Store(tmp_path / "home")), tmp_path / "scratch"
    scratch.mkdir()
    (tmp_path / "target.gz").write_bytes(TARGET)
    with server(workspace.store.root, env=publisher | {"TMPDIR": str(scratch)}) as (url, _):
        visit(page, f"{url}/data?{NO_RUN}")
        take_from(page, "to", "Path")
        type_into(page, "new-to-path", tmp_path / "missing.vec")
        expect(main_area(page)).to_contain_text("Cannot read missing.vec")
        type_into(page, "new-to-path", tmp_path / "target.gz")
        backwards = "\n".join(f"t{number} = s{number}" for number in range(10, 60))
        type_pairs(page, "pairs", backwards)

        click(page, "The papers' data", "tab")
        expect(main_area(page)).to_contain_text("CC BY-SA 3.0")
        pick(page, "fasttext-code", "French")
        press(page, "fasttext-start")
        expect(main_area(page)).to_contain_text("Could not download wiki.fr.vec")
        pick(page, "fasttext-code", "German")
        widget(page, "fasttext-start").get_by_role("button").click()
        expect(main_area(page)).to_contain_text("100 of 200 words")
        assert list(scratch.glob("bli-*/*"))
        press(page, "cancel-fasttext")
        assert (workspace.added_languages(), list(scratch.glob("bli-*"))) == ({}, [])
        pick(page, "fasttext-code", "English")
        press(page, "fasttext-start")
        expect(main_area(page)).to_contain_text("Added wiki.en")
        press(page, "muse-start")
        expect(main_area(page)).to_contain_text("Added en-de.0-5000.txt")
        assert workspace.paired_languages("wiki.en") == ["de"]
        assert not list(scratch.glob("bli-*"))

        click(page, "Your files", "tab")
        take_from(page, "from", "Already here")
        pick(page, "new-from-present", "wiki.en")
        expect(main_area(page)).to_contain_text("look the wrong way round")
        widget(page, "new-pairs-swap").locator("label").click()
        expect(main_area(page)).to_contain_text("Covered pairs: 50 (100.0%)")
        type_pairs(page, "tests", "s100 t100\ns101 t101\ns102 t102")
        type_into(page, "new-to-name", "German")
        press(page, "new-explore")
        expect(main_area(page)).to_contain_text("The name German belongs to bundled data")
        expect(widget(page, "new-pairs-text").locator("textarea")).to_have_value(backwards)
        # Without Enter: the click must still see the new name.
        widget(page, "new-to-name").locator("input").fill("Khuzdul")
        press(page, "new-explore")
        title = "wiki.en → Khuzdul · open protocol · 50 seeds · 3 test words"
        expect(main_area(page)).to_contain_text(title)


def test_two_visitors_keep_apart(new_page, tmp_path):
    owner, ann, bob = Workspace(store=Store(tmp_path)), new_page(), new_page()
    owner.add_language("private", owner.vectors("en").head(10))
    with server(tmp_path, SHARED) as (url, _):
        visit(ann, f"{url}/data?{NO_RUN}")
        expect(widget(ann, "new-from-how")).not_to_contain_text("Path")
        bring_and_explore(ann)
        ((visitor,),) = owner.store.query("SELECT DISTINCT owner FROM runs WHERE owner != 'local'")
        run_ids = SavedRuns(Workspace(visitor, owner.store)).ids()
        assert len(run_ids) == 3

        visit(bob, f"{url}/runs?run={run_ids[0]}")
        expect(main_area(bob)).to_contain_text("That saved run is not here")
        expect(main_area(bob)).to_contain_text("No run is saved yet")
        go_to(bob, "Data")
        click(bob, "Added", "tab")
        expect(main_area(bob)).to_contain_text("Nothing has been added yet")
        click(bob, "The papers' data", "tab")
        expect(main_area(bob)).to_contain_text("Downloads are off")

        visit(ann, f"{url}/data?{NO_RUN}&data_section=Added")
        expect(main_area(ann)).to_contain_text("dwarvish")
        expect(main_area(ann)).to_contain_text("of the 500 MB you may keep")
        expect(main_area(ann)).not_to_contain_text("private")
        click(ann, "Explore")
        expect(main_area(ann)).to_contain_text("<b>elvish → dwarvish · closed protocol")
