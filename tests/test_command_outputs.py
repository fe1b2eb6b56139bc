"""Commands whose output meets a closed pipe, another command or a full disk."""

import errno
import os
import subprocess
import sys

import pytest

import bli_core
from bli_app.cli import main

INDUCE = "induce --source es --target pt --method procrustes --vocabulary 2000 --out"
# Progress is printed every two seconds, by a clock that here gains three at each look.
HASTY = """
import itertools, sys, types
from bli_app import cli
from bli_app.commands import terminal
terminal.time = types.SimpleNamespace(monotonic=itertools.count(0, 3).__next__)
sys.exit(cli.main())
"""


def test_the_dictionary_is_written_though_nobody_reads_the_messages(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-c", HASTY, *INDUCE.split(), tmp_path / "out.tsv"]
    ended = subprocess.run(command, stdout=writing, stderr=writing)
    os.close(writing)
    assert ended.returncode == 0
    assert "ciudad\tcidade\t1" in (tmp_path / "out.tsv").read_text(encoding="utf-8")


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_a_second_command_cannot_take_the_file_of_one_under_way(
    tmp_path, monkeypatch, capsys, force
):
    command, induce, codes = (
        [*INDUCE.split(), str(tmp_path / "out.tsv"), *force],
        bli_core.induce,
        [],
    )

    def overtaken(*arguments, **keywords):
        monkeypatch.setattr("bli_app.commands.induce.induce", induce)
        codes.append(main(command))
        return induce(*arguments, **keywords)

    monkeypatch.setattr("bli_app.commands.induce.induce", overtaken)
    assert (main(command), codes) == (0, [2])
    assert "Another command is writing" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["out.tsv"]


def test_a_full_disk_is_named_by_the_file_that_did_not_fit(tmp_path, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert main([*INDUCE.split(), str(tmp_path / "out.tsv")]) == 2
    assert capsys.readouterr().err.endswith(f"{tmp_path / 'out.tsv'}: No space left on device.\n")
    assert not list(tmp_path.iterdir())
