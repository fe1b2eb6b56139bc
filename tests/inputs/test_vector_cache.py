import errno
import os
import subprocess
import sys

import numpy as np
import pytest

from bli_core.errors import InputError
from bli_core.inputs.vectors import Vectors
from bli_core.storage import vector_cache
from bli_core.storage.vector_cache import open_vectors, read_vector_file, write_vector_file


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BLI_HOME", str(tmp_path / "home"))
    return tmp_path / "home" / "cache" / "vectors"


@pytest.fixture
def path(tmp_path, cache):
    (tmp_path / "a.vec").write_text("cat 1 2\ndog 3 4\ncat 5 6\n")
    return tmp_path / "a.vec"


def was_read(path, **options):
    reports = []
    open_vectors(path, progress=lambda *report: reports.append(report), **options)
    return bool(reports)


def test_reopens_without_reading(path):
    first, second = open_vectors(path), open_vectors(path)
    assert (second.name, second.words, second.notes) == ("a.vec", ("cat", "dog"), first.notes)
    assert second.matrix.tolist() == [[1, 2], [3, 4]]
    assert not was_read(path)
    assert len(open_vectors(path, max_words=1)) == 1


def test_changing_the_matrix_leaves_the_cache_alone(path):
    open_vectors(path)
    open_vectors(path).matrix[:] = 0
    assert not was_read(path) and open_vectors(path).matrix.all()


def test_notices_a_change_that_keeps_size_and_time(path, cache):
    open_vectors(path)
    before = path.stat()
    path.write_text("cat 9 2\ndog 3 4\ncat 5 6\n")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert open_vectors(path).matrix[0, 0] == 9
    assert len(list(cache.iterdir())) == 1


def test_damaged_entry_is_replaced(path, cache):
    open_vectors(path)
    next(cache.iterdir()).write_bytes(b"damaged")
    assert was_read(path) and not was_read(path)


def test_full_disk(path, cache, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert len(open_vectors(path)) == 2
    assert not list(cache.iterdir())


def test_home_that_cannot_be_written(path, monkeypatch):
    monkeypatch.setenv("BLI_HOME", str(path / "home"))
    assert len(open_vectors(path)) == 2


def test_least_recently_used_and_abandoned_files_go(path, cache, monkeypatch):
    copies = [path.with_name(f"{name}.vec") for name in "bcd"]
    for copy in copies:
        copy.write_bytes(path.read_bytes())
    open_vectors(copies[0])
    open_vectors(copies[1])
    size = next(cache.iterdir()).stat().st_size
    (cache / ".killed.partial").touch()
    for entry in cache.iterdir():
        os.utime(entry, (1, 1))
    open_vectors(copies[0])
    monkeypatch.setattr(vector_cache, "MAX_CACHE_BYTES", 2 * size)
    open_vectors(copies[2])
    assert sum(entry.stat().st_size for entry in cache.iterdir()) <= 2 * size
    assert not (cache / ".killed.partial").exists()
    assert not was_read(copies[0]) and was_read(copies[1])


def test_vector_file_keeps_everything_and_notices_any_damage(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(3, 3)).astype(np.float32)
    vectors = Vectors("Tür", ("a b", "\xa0", '"\n'), matrix.T, ("A note.",))
    stored = tmp_path / "stored"
    write_vector_file(vectors, stored)
    whole = stored.read_bytes()
    back = read_vector_file(stored)
    assert (back.name, back.words, back.notes) == (vectors.name, vectors.words, vectors.notes)
    np.testing.assert_array_equal(back.matrix, matrix.T)
    for at in range(len(whole)):
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            (tmp_path / "damaged").write_bytes(content)
            with pytest.raises(InputError):
                read_vector_file(tmp_path / "damaged")


def test_small_files_need_no_slow_imports(path):
    script = (
        "import sys, bli_app.cli;"
        "bli_app.cli.main(['inspect', sys.argv[1]]);"
        "assert not {'numba', 'openpyxl', 'pandas', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, str(path)], check=True)
