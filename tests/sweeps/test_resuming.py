"""What a second run reuses, and what it must not."""

import errno
import os
from dataclasses import replace

import pytest
from sweep_inputs import DICTIONARY, PLANTED, TARGET, Counting, grid, untimed

from bli_core import GOAT, InputError, run_sweep
from bli_core.storage.sweep_csv import SweepCsv, read_rows
from bli_core.sweeps import planning


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.csv"


def computed(swept, out, **options):
    runner = Counting()
    run_sweep(swept, out, runner=runner, **options)
    return runner.rows


def test_a_finished_sweep_is_left_as_it_is_unless_fresh(out):
    assert len(computed(grid(), out)) == 4
    before = out.read_bytes()
    assert not computed(grid(), out)
    assert out.read_bytes() == before
    assert len(computed(grid(), out, fresh=True)) == 4
    assert [path.name for path in out.parent.iterdir()] == ["out.csv"]


def test_a_line_cut_anywhere_costs_that_row_alone(out):
    named = grid(pairs=[replace(PLANTED, target=replace(TARGET, name='язык, "t"'))])
    expected = untimed(run_sweep(named, out).rows)
    whole = out.read_bytes()
    last = len(whole.splitlines(keepends=True)[-1])
    for cut in range(1, last + 1):
        out.write_bytes(whole[:-cut])
        assert untimed(read_rows(out)) == expected[:3]
    for cut in (1, last - 4):
        out.write_bytes(whole[:-cut])
        assert len(computed(named, out)) == 1
        assert untimed(read_rows(out)) == expected


def test_cancelling_keeps_finished_cells_and_marks_none_failed(out):
    def cancel(share, message):
        if message.startswith("Cell 4") and share > 0.75:
            raise RuntimeError("Enough.")

    with pytest.raises(RuntimeError, match="Enough"):
        run_sweep(grid(), out, progress=cancel)
    assert [row["status"] for row in read_rows(out)] == ["ok"] * 3
    assert len(computed(grid(), out)) == 1


def test_widening_computes_only_the_new_rows_and_keeps_the_grids_order(out):
    run_sweep(grid(), out)
    wider = grid(seeds=[5, 10, 30], retrievals=["cosine", "own"], repeats=2)
    assert len(computed(wider, out)) == 24 - 4
    assert untimed(read_rows(out)) == untimed(run_sweep(wider).rows)


def test_narrowing_loses_nothing(out):
    run_sweep(grid(), out)
    assert not computed(grid(seeds=[30]), out)
    assert [row["seeds"] for row in read_rows(out)] == [30, 30]
    assert [row["seeds"] for row in read_rows(out.with_name("out.earlier.csv"))] == [10, 10]
    assert not computed(grid(), out)
    assert [path.name for path in out.parent.iterdir()] == ["out.csv"]


@pytest.mark.parametrize(
    ("changes", "stale"),
    [
        ({"pairs": [replace(PLANTED, target=replace(TARGET, matrix=TARGET.matrix + 0.01))]}, 4),
        (
            {
                "pairs": [
                    replace(PLANTED, dictionary=replace(DICTIONARY, pairs=DICTIONARY.pairs[1:]))
                ]
            },
            4,
        ),
        ({"methods": ["procrustes", "goat:regularisation=100"]}, 2),
        ({"vocabulary": 100}, 4),
        ({"protocol": "open"}, 4),
        ({"random_seed": 7}, 4),
    ],
)
def test_changed_inputs_are_computed_again(out, changes, stale):
    run_sweep(grid(), out)
    assert len(computed(grid(**changes), out)) == stale
    assert len(read_rows(out)) == 4


def test_a_new_version_of_a_method_is_computed_again(out, monkeypatch):
    run_sweep(grid(), out)
    monkeypatch.setattr(GOAT, "version", GOAT.version + 1)
    assert [row["method"] for row in computed(grid(), out)] == ["goat", "goat"]


def test_a_new_version_of_the_measures_is_computed_again(out, monkeypatch):
    run_sweep(grid(isomorphism=True), out)
    monkeypatch.setattr(planning, "ISOMORPHISM_VERSION", planning.ISOMORPHISM_VERSION + 1)
    assert [row["method"] for row in computed(grid(isomorphism=True), out)] == ["isomorphism"]


def test_tuning_without_seeds_follows_the_training_pairs(out):
    def unseeded(pairs):
        training, test = replace(DICTIONARY, pairs=pairs), replace(DICTIONARY, pairs=pairs[80:])
        pair = replace(PLANTED, dictionary=training, test=test)
        return grid(pairs=[pair], seeds=[0], methods=["goat"], retrievals=["brtr:tuned"])

    run_sweep(unseeded(DICTIONARY.pairs), out)
    changed = (("s0", "t1"), *DICTIONARY.pairs[1:])
    assert len(computed(unseeded(changed), out)) == 1


@pytest.mark.parametrize("name", ["out.csv", "out.earlier.csv"])
@pytest.mark.parametrize("content", [b"source,target\ncat,Katze\n", b"\xff\x00", b"\n"])
def test_an_unrelated_file_is_never_touched(out, name, content):
    out.with_name(name).write_bytes(content)
    with pytest.raises(InputError, match="left alone"):
        run_sweep(grid(), out, fresh=True)
    assert {path.name: path.read_bytes() for path in out.parent.iterdir()} == {name: content}


@pytest.mark.parametrize(
    "edit",
    [
        lambda row: row + b",my note",
        lambda row: b"mean of the above" + b"," * row.count(b","),
        lambda row: row.replace(b",ok,", b",doubtful,"),
    ],
)
def test_what_a_person_wrote_in_the_table_is_never_lost(out, edit):
    run_sweep(grid(), out)
    lines = out.read_bytes().split(b"\r\n")
    lines[2] = edit(lines[2])
    out.write_bytes(edited := b"\r\n".join(lines))
    with pytest.raises(InputError, match=r"line 3 .* left alone"):
        run_sweep(grid(), out)
    assert out.read_bytes() == edited


def test_a_table_that_was_sorted_and_saved_again_resumes(out):
    run_sweep(grid(), out)
    header, *lines = out.read_text("utf-8-sig").replace("True", "TRUE").splitlines()
    out.write_text("\n".join([header, *reversed(lines), "," * header.count(","), "", ""]))
    assert not computed(grid(), out)


def test_two_sweeps_cannot_write_one_file(out):
    def second(share, message):
        if message.startswith("Cell 2"):
            run_sweep(grid(), out)

    with pytest.raises(InputError, match="Another sweep"):
        run_sweep(grid(), out, progress=second)
    assert len(read_rows(out)) == 1


def test_a_disk_that_fills_up_names_the_file(out, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left on device: .*out\.csv"):
        SweepCsv(out).add([])
