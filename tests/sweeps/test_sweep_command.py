"""`bli sweep`, with real processes: killed, resumed, and on a Dask cluster."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest
from sweep_inputs import DICTIONARY, grid, until, untimed, write_files

from bli_app.cli import main
from bli_app.commands.outputs import reserved
from bli_core import Pair, run_sweep
from bli_core.storage.sweep_csv import read_rows
from bli_core.sweeps import cluster

BLI = [sys.executable, "-c", "import sys; from bli_app.cli import main; sys.exit(main())"]
FLAGS = ["--seeds", "10", "30", "--methods", "procrustes", "goat", "--repeats", "25"]


@contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_dead_worker_costs_one_cell_and_a_killed_sweep_resumes(tmp_path, capsys):
    files, out = write_files(tmp_path), tmp_path / "out.csv"
    command = ["sweep", "--pair", *map(str, files), *FLAGS, "--out", str(out)]

    def statuses():
        assert process.poll() is None, "The sweep ended before it could be killed."
        return [row["status"] for row in read_rows(out)]

    with running([*BLI, *command]) as process:
        until(statuses)
        # A worker that dies between two cells costs none, so it may take a second try.
        while "failed" not in statuses():
            psutil.Process(process.pid).children()[0].kill()
            seen = len(statuses())
            until(lambda seen=seen: len(statuses()) > seen + 1)
        until(lambda: statuses()[-1] == "ok")
        process.send_signal(signal.SIGKILL)
        assert process.wait() == -signal.SIGKILL
    before = read_rows(out)
    (failed,) = [row for row in before if row["status"] == "failed"]
    assert "worker process stopped" in failed["error"] and len(before) < 100

    assert main(command) == 0
    after = read_rows(out)
    assert all(row in after for row in before if row is not failed)
    assert untimed(after) == untimed(run_sweep(grid(pairs=[Pair(*files)], repeats=25)).rows)
    printed = capsys.readouterr()
    assert f"{len(before) - 1} reused, 0 skipped, 0 failed" in printed.err
    assert printed.out.split()[:6] == ["Pair", "Seeds", "Method", "P@1", "SD", "Repeats"]


def test_a_cluster_that_shares_no_disk_and_loses_a_worker_gives_the_local_results(tmp_path):
    from distributed import Client

    inputs, elsewhere = tmp_path / "inputs", tmp_path / "elsewhere"
    inputs.mkdir(), elsewhere.mkdir()
    files = write_files(inputs)
    swept = grid(
        pairs=[Pair(*files)], retrievals=["own", "brsr:tuned"], repeats=6, isomorphism=True
    )
    local = run_sweep(swept).rows
    home = elsewhere / "home"
    environment = os.environ | {
        "BLI_HOME": str(home),
        "DASK_TEMPORARY_DIRECTORY": str(elsewhere),
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    contact = elsewhere / "scheduler.json"
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(kind, *flags):
            command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *loopback, *flags]
            command += ["--scheduler-file", contact]
            return stack.enter_context(running(command, env=environment, cwd=elsewhere))

        start("scheduler", "--port", "0")
        workers = {
            name: start("worker", "--no-nanny", "--nthreads", "1", "--name", name) for name in "ab"
        }
        client = stack.enter_context(Client(scheduler_file=contact, set_as_default=False))
        client.wait_for_workers(2)
        names = {at: each["name"] for at, each in client.scheduler_info()["workers"].items()}
        shipments, killed = set(), []

        def hide_inputs(plan):
            for path in files:
                path.unlink()

        def kill_a_holder(share, message):
            held = {key: at for key, at in client.who_has().items() if key.startswith("loads")}
            shipments.update(held)
            if share > 0.1 and not killed:
                killed.append(workers[names[next(at for at in held.values() if at)[0]]])
                killed[0].kill()

        out = tmp_path / "out.csv"
        address = client.scheduler.address
        run_sweep(swept, out, scheduler=address, approve=hide_inputs, progress=kill_a_holder)
        assert killed[0].wait() == -signal.SIGKILL and len(client.nthreads()) == 1
    assert untimed(read_rows(out)) == untimed(local)
    # The whole languages for isomorphism, and the dictionary's words for the other 24 cells.
    assert len(shipments) == 2
    assert not home.exists()


def refusal(capsys, *flags):
    assert main(["sweep", *flags]) == 2
    printed = capsys.readouterr()
    assert not printed.out and len(printed.err.splitlines()) == 1
    return printed.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "Give a --preset, or a grid"),
        ("--pairs en-de --methods goat", "no seeds"),
        ("--pairs en-xx --seeds 5 --methods goat", "xx is neither a file"),
        ("--pair en --seeds 5 --methods goat", "--pair takes"),
        ("--pairs en-bn --seeds 5 --methods goat --data .", "bli download vectors bn"),
        ("--pairs en-de --seeds 5 --methods goat --out .", "left alone"),
        ("--pairs en-de --seeds 5 --methods goat --out r.xlsx", "always a CSV"),
        ("--pairs en-de --seeds 5 --methods goat --published", "needs a --preset"),
        ("--preset goat-table-1 --methods goat goat:max_steps=2", "give it once"),
        ("--preset goat-table-1 --repeats 2", "does not go with"),
        ("--preset goat-table-1 --methods muse", "has no method muse"),
        ("--preset goat-table-3 --methods sgm", "No column"),
        ("--preset goat-table-1 --data absent", "not a folder"),
        ("--preset goat-table-1 --table t.pdf", "ends in .csv"),
        ("--preset goat-table-1 --test-columns 1,2", "needs the files of a --pair"),
        ("--preset bundled --seeds 25", "does not go with"),
    ],
)
def test_bad_input_exits_2_with_one_message(flags, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in refusal(capsys, *flags.split())
    assert not list(tmp_path.iterdir())


def test_an_absent_scheduler_or_extra_is_said_plainly(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        flags = ["--preset", "goat-table-2", "--scheduler", address]
        assert f"No Dask scheduler answered at {address}" in refusal(capsys, *flags)
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert '".[cluster]"' in refusal(capsys, *flags)
    assert not list(tmp_path.iterdir())


def test_a_preset_prints_and_writes_its_table_and_lists_what_is_missing(
    capsys, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    command = "sweep --preset goat-table-1 --pairs en-it en-bn --seeds 200 --vocabulary 400"
    assert main([*command.split(), "--dry-run"]) == 0
    said = capsys.readouterr().err
    assert "bli download vectors bn" in said and "Cells to run: 3" in said
    assert not list(tmp_path.iterdir())

    assert main([*command.split(), "--table", "table.tsv"]) == 0
    assert "no: bundled data" in capsys.readouterr().out
    header, row = (line.split("\t") for line in Path("table.tsv").read_text().splitlines())
    table = dict(zip(header, row, strict=True))
    assert float(table["GOAT"]) == read_rows(Path("goat-table-1.csv"))[2]["p_at_1"]
    assert (table["Pair"], table["Comparable"]) == ("en-it", "no: bundled data")


def test_a_pairs_dictionaries_are_read_as_the_flags_say(capsys, tmp_path):
    source, target, _ = write_files(tmp_path)
    lists = {"train.tsv": DICTIONARY.pairs[:80], "test.tsv": DICTIONARY.pairs[80:]}
    for name, pairs in lists.items():
        lines = "".join(f"{left}\tcafé\t{right}\n" for left, right in pairs)
        (tmp_path / name).write_bytes(lines.encode("cp1252"))
    flags = ["--pair", *map(str, (source, target, *(tmp_path / name for name in lists)))]
    flags += ["--seeds", "10", "--methods", "goat", "--dry-run"]
    flags += ["--columns", "1,3", "--encoding", "cp1252"]
    assert "--test-encoding" in refusal(capsys, *flags)
    assert main(["sweep", *flags, "--test-columns", "1,3", "--test-encoding", "cp1252"]) == 0


def test_a_table_that_another_command_is_writing_is_refused(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with reserved(Path("table.tsv"), force=False):
        flags = ["--pairs", "en-de", "--seeds", "5", "--methods", "goat", "--table", "table.tsv"]
        assert "Another command is writing" in refusal(capsys, *flags)
