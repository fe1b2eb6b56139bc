"""The papers' tables: their published values, their data, and the sweep that ships."""

import shlex
import shutil
from contextlib import nullcontext
from dataclasses import replace

import pytest
from planted import planted_languages
from sweep_inputs import write_pairs, write_vectors

from bli_core import Dictionary, InputError, run_sweep
from bli_core.inputs import downloads
from bli_core.inputs.vector_files import read_vectors
from bli_core.storage.shelf import Shelf
from bli_core.sweeps import papers, shipped
from bli_core.sweeps.choices import Lookup
from bli_core.sweeps.comparison import compare, correlations, side_by_side
from bli_core.sweeps.papers import Holdings
from bli_core.sweeps.preset_grids import Supply
from bli_core.sweeps.presets import PRESETS

ENGLISH, BENGALI, PLANTED = planted_languages(words=100, dimension=10, noise=0.1)
TRAINING, TEST = PLANTED.pairs[:70], PLANTED.pairs[70:]
TABLE_1 = PRESETS["goat-table-1"].narrowed(["en-bn"], [25], ["procrustes"])


@pytest.fixture
def small_papers(monkeypatch):
    """As if the published files were as small as the planted ones."""
    monkeypatch.setattr(papers, "DIMENSION", 10)
    monkeypatch.setattr(papers, "FEWER_WORDS", {"en": 100, "bn": 100, "th": 100})
    monkeypatch.setattr(papers, "SOURCE_WORDS", {"train": [70], "test": [30]})


def lookalikes(folder, code="bn", test=True):
    write_vectors(folder / "wiki.en.vec", ENGLISH)
    write_vectors(folder / f"wiki.{code}.vec", BENGALI)
    write_pairs(folder / f"en-{code}.0-5000.txt", TRAINING)
    if test:
        write_pairs(folder / f"en-{code}.5000-6500.txt", TEST)
    return Holdings(folder=folder)


@pytest.fixture
def download(tmp_path, tmp_path_factory, monkeypatch):
    """Downloads into `tmp_path`, from a publisher of the planted files."""
    publisher = tmp_path_factory.mktemp("publisher")
    monkeypatch.setattr(
        downloads, "fetch", lambda _, name: nullcontext(iter([(publisher / name).read_bytes()]))
    )

    def download(code="bn", test=True, words=200_000):
        lookalikes(publisher, code)
        for each in ("en", code):
            downloads.download_vectors(each, "wiki", words, tmp_path / f"wiki.{each}.vec")
        for split in ("train", "test")[: 1 + test]:
            name = downloads.dictionary_offer("en", code, split).file_name
            downloads.download_dictionary("en", code, split, tmp_path / name)
        return Holdings(folder=tmp_path)

    return download


def first_row(preset, holdings, **options):
    rows = run_sweep(Supply.of(preset, holdings).grids(**options)).rows
    return side_by_side(compare(preset, rows)).iloc[0]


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
        for lookup in map(Lookup.parse, preset.retrievals):
            if lookup.retrieval and lookup.retrieval.reranking:
                assert bool(lookup.tuned) != (preset.figure == "lambda")


def test_the_papers_own_files_are_comparable_unless_words_are_left_out(download, small_papers):
    holdings = download()
    assert Supply.of(TABLE_1, holdings).commands == []
    row = first_row(TABLE_1, holdings)
    assert (row["Procrustes"], row["Procrustes (paper)"], row["Comparable"]) == (100, 0, "yes")
    assert first_row(TABLE_1, holdings, vocabulary=50)["Comparable"] == "no: fewer words"


def test_downloads_that_the_app_added_serve_too(tmp_path, download, small_papers):
    download()
    shelf = Shelf()
    for name in ("wiki.en", "wiki.bn"):
        shelf.add_language(name, read_vectors(tmp_path / f"{name}.vec"))
    shelf.add_dictionary("en-bn.0-5000.txt", "wiki.en", "wiki.bn", Dictionary("", TRAINING))
    assert first_row(TABLE_1, Holdings())["Comparable"] == "yes"
    assert Supply.of(TABLE_1, Holdings(Shelf("visitor"))).absent == ["en-bn"]


def test_files_of_the_right_names_and_sizes_are_unverified_until_they_equal_a_download(
    tmp_path, download, small_papers
):
    (copies := tmp_path / "copies").mkdir()
    holdings = lookalikes(copies)
    assert first_row(TABLE_1, holdings)["Comparable"] == "no: unverified data"
    assert ["--force" in line for line in Supply.of(TABLE_1, holdings).commands] == [True] * 3
    download()
    assert first_row(TABLE_1, holdings)["Comparable"] == "yes"


@pytest.mark.parametrize("changed", ["vectors", "dictionary"])
def test_a_download_that_was_changed_is_unverified(tmp_path, download, small_papers, changed):
    holdings = download()
    if changed == "vectors":
        write_vectors(tmp_path / "wiki.bn.vec", replace(BENGALI, matrix=BENGALI.matrix + 0.01))
    else:
        write_pairs(tmp_path / "en-bn.0-5000.txt", TRAINING[::-1])
    assert first_row(TABLE_1, holdings)["Comparable"] == "no: unverified data"


def test_a_later_download_of_fewer_words_keeps_the_whole_one_verified(
    tmp_path, download, small_papers
):
    download()
    whole = shutil.copytree(tmp_path, tmp_path / "whole")
    download(words=50)
    assert first_row(TABLE_1, Holdings(folder=whole))["Comparable"] == "yes"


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
    preset = PRESETS["goat-table-a5"].narrowed(["en-bn"], [25], ["iter-goat"])
    row = first_row(preset, download(), methods=[method], published=published)
    assert row["Comparable"] == verdict


def test_the_publishers_names_alone_make_nothing_comparable(tmp_path):
    holdings = lookalikes(tmp_path)
    assert first_row(TABLE_1, holdings)["Comparable"] == "no: other data"
    out = shlex.quote(str(tmp_path / "wiki.en.vec"))
    assert (
        Supply.of(TABLE_1, holdings).commands[0] == f"bli download vectors en --force --out {out}"
    )


@pytest.mark.parametrize(("test", "verdict"), [(True, "yes"), (False, "no: other test words")])
def test_the_open_protocol_needs_the_test_dictionary_too(download, small_papers, test, verdict):
    preset = PRESETS["retrieval-table-1"].narrowed(["en-th"], methods=["vecmap"])
    row = first_row(preset, download("th", test), published=True)
    assert (row["BRSR (paper)"], row["Comparable"]) == (25.6, verdict)
    assert row["BRSR"] > 90


def test_without_downloads_bundled_pairs_stand_in_and_the_rest_are_listed():
    preset = PRESETS["goat-table-1"].narrowed(["en-bn", "en-it"], [200], ["procrustes"])
    supply = Supply.of(preset, Holdings())
    assert (supply.absent, supply.substituted) == (["en-bn"], ["en-it"])
    assert supply.commands[1:3] == [
        "bli download vectors bn",
        "bli download dictionary en bn --split train",
    ]
    row = first_row(preset, Holdings(), vocabulary=400)
    assert (row["Pair"], row["Comparable"]) == ("en-it", "no: bundled data")
    with pytest.raises(InputError, match="bli download vectors bn"):
        Supply.of(TABLE_1, Holdings()).grids()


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
