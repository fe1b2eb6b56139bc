"""The papers' tables: their published values, their data, and the sweep that ships."""

import shlex
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import product

import pytest
from planted import planted_languages
from sweep_inputs import write_pairs, write_vectors

from bli_app.cli import main
from bli_core import Dictionary, InputError, downloading, run_sweep
from bli_core.inputs import downloads
from bli_core.inputs.vector_files import read_vectors
from bli_core.storage import paper_files
from bli_core.storage.paper_files import PaperFiles
from bli_core.storage.workspace import Workspace
from bli_core.sweeps import shipped
from bli_core.sweeps.choices import RetrievalChoice, as_published, options_text
from bli_core.sweeps.comparison import (
    DOUBT,
    DOUBTED,
    compare,
    correlations,
    doubts_in,
    side_by_side,
)
from bli_core.sweeps.presets import PRESETS, PresetRequest

ENGLISH, BENGALI, PLANTED = planted_languages(words=100, dimension=10, noise=0.1)
TRAINING, TEST = PLANTED.pairs[:70], PLANTED.pairs[70:]
TABLE_1 = PresetRequest("goat-table-1", ["en-bn"], [25], ["procrustes"])
PAIRS = {"ITALIAN": ["en-it", "it-en"], "JAPANESE": ["en-ja", "ja-en"]}


@pytest.fixture
def small_papers(monkeypatch):
    """As if the published files were as small as the planted ones."""
    monkeypatch.setattr(paper_files, "DIMENSION", 10)
    monkeypatch.setattr(paper_files, "FEWER_WORDS", {"en": 100, "bn": 100, "th": 100})
    monkeypatch.setattr(paper_files, "SOURCE_WORDS", {"train": [70], "test": [30]})


def lookalikes(folder, code="bn", test=True):
    write_vectors(folder / "wiki.en.vec", ENGLISH)
    write_vectors(folder / f"wiki.{code}.vec", BENGALI)
    write_pairs(folder / f"en-{code}.0-5000.txt", TRAINING)
    if test:
        write_pairs(folder / f"en-{code}.5000-6500.txt", TEST)
    return PaperFiles(Workspace(), folder)


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        body = (self.server.folder / self.path.rpartition("/")[2]).read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher(tmp_path_factory, monkeypatch):
    """A folder that is served on loopback, in place of the publisher's."""
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.folder = tmp_path_factory.mktemp("publisher")
        monkeypatch.setenv("BLI_DOWNLOAD_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.folder
        server.shutdown()


@pytest.fixture
def download(tmp_path, publisher):
    """Downloads the planted files into `tmp_path`."""

    def download(code="bn", test=True, words=200_000):
        lookalikes(publisher, code)
        for each in ("en", code):
            downloading.download(
                downloads.vectors_offer(each, "wiki", words), tmp_path / f"wiki.{each}.vec"
            )
        for split in ("train", "test")[: 1 + test]:
            name = downloads.dictionary_offer("en", code, split).file_name
            downloading.download(downloads.dictionary_offer("en", code, split), tmp_path / name)
        return PaperFiles(Workspace(), tmp_path)

    return download


def first_row(request, files, **changes):
    rows = run_sweep(files.grids(replace(request, **changes)), workspace=Workspace()).rows
    return side_by_side(compare(request.preset, rows)).iloc[0]


@pytest.mark.parametrize(
    ("name", "count", "place", "value"),
    [
        ("goat-table-1", 480, {"Pair": "en-bn", "Seeds": 25, "column": "GOAT"}, 31.9),
        ("goat-table-2", 32, {"Pair": "en-ja", "column": "EVS"}, 894.2),
        ("goat-table-3", 360, {"Pair": "zh-en", "Seeds": 4000, "column": "EG"}, 73.3),
        ("goat-table-a5", 720, {"Pair": "en-de", "Seeds": 0, "column": "GOAT"}, 49.2),
        ("goat-figure-4", 128, {"Pair": "ja-en", "column": "GH"}, 0.55),
        ("retrieval-table-1", 216, {"Pair": "th-en", "Method": "LNMap", "column": "BRSR"}, 27.97),
        ("retrieval-table-2", 48, {"Pair": "en-it", "Method": "VecMap", "column": "BRSR"}, 70.4),
        ("retrieval-table-3", 32, {"Pair": "en-zh", "Method": "MUSE", "k": 15}, 25.13),
        ("retrieval-table-4", 48, {"Pair": "en-ja", "Method": "RCSLS", "column": "Cosine"}, 21.86),
        ("retrieval-table-5", 144, {"Retrieval": "CSLS + BRSR", "column": "P@10"}, 85.77),
    ],
)
def test_every_published_value_has_its_place(name, count, place, value):
    values = compare(PRESETS[name], [])
    assert len(values) == values["paper"].count() == count
    for column, label in place.items():
        values = values[values[column] == label]
    assert values["paper"].iloc[0] == value


def test_the_published_tables_give_the_correlations_that_the_paper_states():
    table = correlations(compare(PRESETS["goat-figure-4"], []))
    stated = [-0.28, -0.75, -0.55, -0.61, -0.06, -0.67, -0.47, -0.53]
    assert list(table["r (paper)"]) == pytest.approx(stated, abs=0.011)


def test_no_table_takes_a_lambda_that_could_have_come_from_test_words():
    for preset in PRESETS.values():
        for choice in map(RetrievalChoice.parse, preset.retrievals):
            if choice.retrieval and choice.retrieval.reranking:
                assert bool(choice.tuned) != (preset.figure == "lambda")


def test_the_papers_own_files_are_comparable_unless_words_are_left_out(download, small_papers):
    files = download()
    assert files.for_preset(TABLE_1.preset).commands == []
    row = first_row(TABLE_1, files)
    assert (row["Procrustes"], row["Procrustes (paper)"], row["Comparable"]) == (100, 0, "yes")
    assert first_row(TABLE_1, files, vocabulary=50)["Comparable"] == "no: fewer words"


def test_the_downloads_that_a_sweep_suggests_make_it_comparable(
    publisher, small_papers, tmp_path, monkeypatch, capsys
):
    (folder := tmp_path / "my data").mkdir()
    lookalikes(publisher)
    lookalikes(folder)
    monkeypatch.chdir(tmp_path)
    sweep = "sweep --preset goat-table-1 --pairs en-bn --seeds 25 --methods procrustes --data"

    def swept():
        assert main([*sweep.split(), str(folder)]) == 0
        printed = capsys.readouterr()
        return printed.out.splitlines()[-1].split(None, 4), printed.err.splitlines()

    row, said = swept()
    assert row[-1] == "no: unverified data"
    commands = [shlex.split(line) for line in said if line.startswith("  bli download")]
    assert [main(words[1:]) for words in commands] == [0, 0, 0]
    capsys.readouterr()
    row, said = swept()
    assert row == ["en-bn", "25", "100.00", "0.00", "yes"]
    assert not [line for line in said if "bli download" in line]


def on_the_papers_data(preset):
    """A sound row for each of the preset's values, as if it had been run as published."""
    return [
        dict(zip(("source", "target"), pair.split("-"), strict=True))
        | {"seeds": "all" if seeds is None else seeds, "method": name, "retrieval": entry.retrieval}
        | {"options": options_text(as_published(name))}
        | {"status": "ok", "data": "papers", "test": "test", "draw": "first"}
        | {"protocol": preset.protocol, "collapsed": False}
        | dict.fromkeys(("p_at_1", "p_at_5", "p_at_10"), 50.0)
        for pair, seeds, entry in product(preset.pairs, preset.seeds, preset.entries)
        for name in entry.methods
    ]


@pytest.mark.parametrize(
    ("name", "doubtful"),
    [
        ("goat-table-1", "Seeds < 0"),
        ("goat-table-3", "Pair == 'zh-en' and Seeds == 2000"),
        ("retrieval-table-1", "Pair in @ITALIAN or (Pair in @JAPANESE and Method == 'MUSE')"),
        ("retrieval-table-2", "Pair in @ITALIAN"),
        ("retrieval-table-3", "k > 0"),
        ("retrieval-table-4", "Pair in @JAPANESE and Method == 'MUSE'"),
        ("retrieval-table-5", "Pair in @ITALIAN"),
    ],
)
def test_no_run_is_comparable_with_a_doubtful_published_value(name, doubtful):
    table = side_by_side(compare(PRESETS[name], on_the_papers_data(PRESETS[name])))
    expected = table.eval(doubtful, local_dict=PAIRS)
    assert list(table["Comparable"]) == [DOUBTED if each else "yes" for each in expected]
    # The doubt stands beside the value even where we have none of our own.
    printed = side_by_side(compare(PRESETS[name], []), whole=True)
    assert list(map(bool, printed.get(DOUBT, [""] * len(printed)))) == list(expected)
    assert bool(doubts_in(printed)) == expected.any()


def test_the_reasons_for_doubt_are_borne_out_by_the_published_values():
    def printed(name, *labels):
        values = compare(PRESETS[name], [])
        return values.pivot(index=["Pair", "Method", *labels], columns="column", values="paper")

    first, third = printed("retrieval-table-1"), printed("retrieval-table-3", "k")["BRTR"].unstack()
    same = first.loc[third.index]
    assert ((third[20] == same["BRSR"]).sum(), (third[15] > same["BRTR"]).sum()) == (7, 5)
    japanese = first.loc[PAIRS["JAPANESE"], "CSLS"].unstack()
    assert japanese.pop("MUSE").max() <= 0.07 and japanese.min(axis=None) > 20
    gains = first[["BRTR", "BRSR"]].sub(first["CSLS"], axis=0)
    assert list(gains.median()) == pytest.approx([0.27, 0.675])


def test_a_presets_table_keeps_the_options_that_made_it(download, small_papers):
    request = PresetRequest("goat-table-1", ["en-bn"], [25], ["procrustes", "goat"])
    row = first_row(request, download(), methods=["procrustes", "goat:regularisation=5"])
    assert row["Options"] == "regularisation=5.0 (GOAT)"


def test_downloads_that_the_app_added_serve_too(tmp_path, download, small_papers):
    download()
    workspace = Workspace()
    for name in ("wiki.en", "wiki.bn"):
        workspace.add_language(name, read_vectors(tmp_path / f"{name}.vec"))
    workspace.add_dictionary("en-bn.0-5000.txt", "wiki.en", "wiki.bn", Dictionary("", TRAINING))
    assert first_row(TABLE_1, PaperFiles(Workspace()))["Comparable"] == "yes"
    assert PaperFiles(Workspace("visitor")).for_preset(TABLE_1.preset).absent == ["en-bn"]


def test_files_of_the_right_names_and_sizes_are_unverified_until_they_equal_a_download(
    tmp_path, download, small_papers
):
    (copies := tmp_path / "copies").mkdir()
    files = lookalikes(copies)
    assert first_row(TABLE_1, files)["Comparable"] == "no: unverified data"
    assert ["--force" in line for line in files.for_preset(TABLE_1.preset).commands] == [True] * 3
    download()
    assert first_row(TABLE_1, files)["Comparable"] == "yes"


@pytest.mark.parametrize("changed", ["vectors", "dictionary"])
def test_a_download_that_was_changed_is_unverified(tmp_path, download, small_papers, changed):
    files = download()
    if changed == "vectors":
        write_vectors(tmp_path / "wiki.bn.vec", replace(BENGALI, matrix=BENGALI.matrix + 0.01))
    else:
        write_pairs(tmp_path / "en-bn.0-5000.txt", TRAINING[::-1])
    assert first_row(TABLE_1, files)["Comparable"] == "no: unverified data"


def test_a_later_download_of_fewer_words_keeps_the_whole_one_verified(
    tmp_path, download, small_papers
):
    download()
    whole = shutil.copytree(tmp_path, tmp_path / "whole")
    download(words=50)
    assert first_row(TABLE_1, PaperFiles(Workspace(), whole))["Comparable"] == "yes"


def test_a_download_succeeds_where_no_receipt_can_be_kept(own_home, download, small_papers):
    (own_home / "receipts").touch()
    assert first_row(TABLE_1, download())["Comparable"] == "no: unverified data"


@pytest.mark.parametrize(
    ("method", "published", "verdict"),
    [
        ("iter-goat", False, "no: fast preset"),
        ("iter-goat", True, "yes"),
        ("iter-goat:preset=paper", False, "yes"),
        ("iter-goat:preset=paper,start=random", False, "no: other options"),
        ("iter-goat:preset=fast", True, "no: fast preset"),
    ],
)
def test_only_the_published_settings_are_comparable(
    download, small_papers, method, published, verdict
):
    request = PresetRequest("goat-table-a5", ["en-bn"], [25], ["iter-goat"])
    row = first_row(request, download(), methods=[method], published=published)
    assert row["Comparable"] == verdict


def test_the_publishers_names_alone_make_nothing_comparable(tmp_path):
    files = lookalikes(tmp_path)
    assert first_row(TABLE_1, files)["Comparable"] == "no: other data"


def test_a_suggested_download_has_no_quotes_that_cmd_exe_lacks(tmp_path):
    (folder := tmp_path / "my data").mkdir()
    command = lookalikes(folder).for_preset(TABLE_1.preset).commands[0]
    assert command == f'bli download vectors en --force --out "{folder / "wiki.en.vec"}"'


@pytest.mark.parametrize(("test", "verdict"), [(True, "yes"), (False, "no: other test words")])
def test_the_open_protocol_needs_the_test_dictionary_too(download, small_papers, test, verdict):
    request = PresetRequest("retrieval-table-1", ["en-th"], methods=["vecmap"])
    row = first_row(request, download("th", test), published=True)
    assert (row["BRSR (paper)"], row["Comparable"]) == (25.6, verdict)
    assert row["BRSR"] > 90


def test_without_downloads_bundled_pairs_stand_in_and_the_rest_are_listed():
    request = PresetRequest("goat-table-1", ["en-bn", "en-it"], [200], ["procrustes"])
    found = PaperFiles(Workspace()).for_preset(request.preset)
    assert (found.absent, found.substituted) == (["en-bn"], ["en-it"])
    assert found.commands[1:3] == [
        "bli download vectors bn",
        "bli download dictionary en bn --split train",
    ]
    row = first_row(request, PaperFiles(Workspace()), vocabulary=400)
    assert (row["Pair"], row["Comparable"]) == ("en-it", "no: bundled data")
    with pytest.raises(InputError, match="bli download vectors bn"):
        PaperFiles(Workspace()).grids(TABLE_1)


def test_the_best_single_run_needs_all_three():
    rows = [row for row in shipped.shipped_rows() if (row["target"], row["seeds"]) == ("ru", 25)]
    singles = [row["p_at_1"] for row in rows if row["method"] in ("procrustes", "sgm", "goat")]

    def best(rows):
        return side_by_side(compare(PRESETS["goat-table-3"], rows))["Best single"]

    assert list(best(rows)) == [max(singles)]
    assert best([row for row in rows if row["method"] != "sgm"]).isna().all()


@pytest.mark.parametrize("name", PRESETS)
def test_the_shipped_sweep_fills_a_part_of_every_preset_and_none_is_comparable(name):
    values = compare(PRESETS[name], shipped.shipped_rows())
    assert set(values["column"][values["ours"].notna()]) == set(values["column"])
    assert set(values["Comparable"]) <= {"", "no: bundled data"}


def test_a_shipped_cell_comes_out_again():
    cell = replace(shipped.shipped_grids()[0], pairs=["en-mk"], seeds=[200], methods=["goat"])
    (row,) = run_sweep(cell).rows
    stored = {each["key"]: each for each in shipped.shipped_rows()}
    assert {each["status"] for each in stored.values()} == {"ok"}
    # Another processor rounds differently, which can move a few words.
    assert row["p_at_1"] == pytest.approx(stored[row["key"]]["p_at_1"], abs=0.5)
