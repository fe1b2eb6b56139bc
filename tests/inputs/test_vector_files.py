import gzip
import pickle
import struct
import zipfile
from codecs import BOM_UTF8

import numpy as np
import pytest

from bli_core.errors import InputError
from bli_core.inputs import limits, unpacking, vector_rows
from bli_core.inputs.vector_files import holds_vectors, read_vectors

ROWS = b"cat 1 2 3\ndog 4 5 6\nbird 7 8 9\n"
CLEAN = b"3 3\n" + ROWS


@pytest.fixture(params=["python", "compiled"])
def read(request, tmp_path, monkeypatch):
    """Read bytes as a file, once with each of the two text parsers."""
    if request.param == "compiled":
        monkeypatch.setattr(vector_rows, "COMPILED_FROM_BYTES", 0)

    def read(content, **options):
        path = tmp_path / "words.vec"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        try:
            return read_vectors(path, **options)
        except InputError as error:
            assert str(tmp_path) not in str(error)
            raise

    return read


@pytest.fixture
def model():
    rng = np.random.default_rng(0)
    model = pytest.importorskip("gensim.models").KeyedVectors(20)
    values = rng.normal(size=(300, 20)) * 10.0 ** rng.integers(-9, 9, (300, 20))
    model.add_vectors([f"wört{index}" for index in range(300)], values)
    return model


def zipped(tmp_path, members):
    path = tmp_path / "archive.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path.read_bytes()


def saved(model, tmp_path, **options):
    model.save_word2vec_format(str(tmp_path / "gensim"), **options)
    return (tmp_path / "gensim").read_bytes()


@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
@pytest.mark.parametrize("packing", ["plain", "gzip", "zip"])
def test_reads_what_gensim_writes(read, model, tmp_path, monkeypatch, options, packing):
    monkeypatch.setattr(unpacking, "BLOCK_BYTES", 5000)  # Rows then straddle blocks.
    content = saved(model, tmp_path, **options)
    packed = {"plain": content, "gzip": gzip.compress(content)}
    vectors = read(packed.get(packing) or zipped(tmp_path, {"a.txt": content}))
    assert vectors.words == tuple(model.index_to_key)
    assert vectors.matrix.dtype == np.float32
    np.testing.assert_array_equal(vectors.matrix, model.vectors)
    assert vectors.notes == ()


def test_binary_with_a_line_feed_after_each_record(read):
    vectors = read(b"2 2\na %b\nb %b\n" % (struct.pack("<2f", 1, 2), struct.pack("<2f", 3, 4)))
    assert (vectors.words, vectors.matrix.tolist()) == (("a", "b"), [[1, 2], [3, 4]])


def test_numbers_in_every_notation(read):
    numbers = ["-0", "+1.5", ".5", "5.", "1e3", "-1.5E-7", "2e+05", "1e-70", f"{1 / 3:.18e}", "007"]
    vectors = read("".join(f"w{index} 1 {number}\n" for index, number in enumerate(numbers)))
    np.testing.assert_array_equal(vectors.matrix[:, 1], np.float32([float(n) for n in numbers]))


@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        b"2519370 3\n" + ROWS,
        b"999999999999 3\n" + ROWS,
        b"1 3\n" + ROWS,
        CLEAN.replace(b"\n", b" \n"),
        CLEAN.replace(b"\n", b" \r\n"),
        CLEAN.replace(b" ", b"\t"),
        CLEAN.replace(b" ", b"  "),
        CLEAN.replace(b"\n", b"\n\n"),
        CLEAN.rstrip(),
        BOM_UTF8 + CLEAN,
    ],
)
def test_saved_another_way(read, content):
    vectors = read(content)
    assert vectors.words == ("cat", "dog", "bird")
    assert vectors.matrix.tolist() == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]


def test_wrong_count_is_noted(read):
    assert read(b"50 3\n" + ROWS).notes == ("The header says 50 words, but the file has 3.",)


def test_odd_words_stay_those_words(read):
    words = ["null", "nan", "NA", "true", "007", '"', "#", "<html>", "=1+1", "1e5"]
    words += ["\xa0", "a\xa0b", "a\xa0", "\u3000", "a\u2028b", "a\x85b", "\x0c", "a\rb", "\x1c"]
    vectors = read("".join(f"{word} 1 2\n" for word in words))
    assert (vectors.words, vectors.notes) == (tuple(words), ())


@pytest.mark.parametrize("header", ["", "5 2\n"])
def test_words_with_spaces(read, header):
    vectors = read(header + "route 66 1 2\na 3 4\nb 5 6\n. . . 7 8\nc 9 1\n")
    assert vectors.words == ("route 66", "a", "b", ". . .", "c")
    assert vectors.matrix[[0, 3]].tolist() == [[1, 2], [7, 8]]
    assert "kept whole: 2" in vectors.notes[0]


def test_first_duplicate_wins_in_any_accent_encoding(read):
    vectors = read("é 1 2\nb 3 4\nb 5 6\ne\u0301 7 8\n")
    assert (vectors.words, vectors.matrix.tolist()) == (("é", "b"), [[1, 2], [3, 4]])
    assert "2 (line 3: “b”; line 4" in vectors.notes[0]


def test_unusable_vectors_are_dropped(read):
    vectors = read("a 0 0\nb nan 1\nc 1 -inf\nd 1e39 1\ne 1 2\nf 1e-30 0\n 1 2\n")
    assert (vectors.words, vectors.matrix.tolist()) == (("e",), [[1, 2]])
    assert "dropped: 5 (line 1: “a”" in vectors.notes[0]
    assert "without a word skipped: 1 (line 7)" in vectors.notes[1]


def test_a_few_undecodable_words_are_skipped(read):
    vectors = read(ROWS + b"T\xfcr 1 2 3\n")
    assert len(vectors) == 3
    assert "not UTF-8: 1 (line 4" in vectors.notes[0]


def test_only_the_first_words_are_read(read):
    vectors = read(b"9 3\ncat 1 2 3\n" + ROWS + b"broken\n", max_words=3)
    assert vectors.words == ("cat", "dog", "bird")
    assert "first 3 words; the header says 9" in vectors.notes[0]


@pytest.mark.parametrize("binary", [False, True])
def test_cut_off_archive_is_good_until_the_cut(read, model, tmp_path, binary):
    packed = gzip.compress(saved(model, tmp_path, binary=binary))
    assert len(read(packed[:-2000], max_words=100)) == 100
    with pytest.raises(InputError, match="cut off"):
        read(packed[:-2000])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"3 3\na 1 2 3\nb 1 2\nc 1 2 3\n", r"words.vec, line 3: expected 3 .* found 2\. Mend"),
        (b"a 1 2\nb 1 2 3\nc 1 2 3\n", "line 1: expected 3 .* found 2"),
        (ROWS + b"007 1 2\n" + ROWS, "line 4: expected 3 .* found 2"),
        (CLEAN + b"fish 1 2", "line 5: expected 3 .* found 2. The file looks cut off"),
        (CLEAN + b"fish 1 2 -", "line 5: “-” is not a number.*cut off"),
        (CLEAN + b"fish 1 2-3\n\n", "line 5: .*cut off"),
        (CLEAN + b"fish 1 1_0 3\n" + ROWS, "line 5: “1_0” is not a number"),
        (CLEAN + b"fish 1 1e 3\n" + ROWS, "line 5: “1e” is not a number"),
        (b"3 2\n" + ROWS, "header says 2 dimensions, but the lines hold 3"),
        (b"2 2\na " + struct.pack("<2f", 1, 2) + b"b \0\0", "entry 2: .*cut off"),
        (b"3 300\n", "header but no vectors"),
        (b"a 0 0\n", "no usable vectors"),
        (b"".join(b"T\xfcr%d 1 2\n" % n for n in range(20)) + b"a 1 2\n", "Save it as UTF-8"),
        (CLEAN.decode().encode("utf-16"), "UTF-16.*Save it as UTF-8"),
        (CLEAN.replace(b"\n", b"\r"), "line ends"),
        (struct.pack("<3i", 793712314, 12, 300), r"fastText model.*\.vec"),
        (struct.pack("<3i", 300, 5, 5), r"binary.*\.vec"),
        (pickle.dumps({"cat": [1, 2]}), "pickle.*save_word2vec_format"),
        (b"<!DOCTYPE html>\n<html><body>404</body></html>", "web page.*Download"),
        (b"", "empty"),
        (b"cat Katze\ndog Hund\n", "looks like a dictionary.*Give a vector file"),
        (b"cat\tKatze\t1\t0.9\ndog\tHund\t1\t0.8\n", "looks like a dictionary"),
        (b"cat,0.1,0.2,0.3\n", "commas or semicolons"),
        (b"1 3\ncat 0,1 0,2 0,3\n", "decimal commas"),
        (b"cat" + b" 1" * 4097, "4,097 dimensions.*4,096"),
        (ROWS + b"x" * 1_000_001, "line 4: longer than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_error_names_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_archive_with_several_files(read, tmp_path):
    companions = {"README": "x", "__MACOSX/._a.vec": "x", "a.bin": "x"}
    assert len(read(zipped(tmp_path, {**companions, "a.vec": CLEAN}))) == 3
    with pytest.raises(InputError, match=r"2 files, such as 50d\.txt, 300d\.txt"):
        read(zipped(tmp_path, {"50d.txt": ROWS, "300d.txt": ROWS}))


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match=r"^Cannot read none\.vec: no such file"):
        read_vectors(tmp_path / "none.vec")
    with pytest.raises(InputError, match="is a folder"):
        read_vectors(tmp_path)


@pytest.mark.parametrize("count", [0, 2_000_001])
def test_word_limit(read, count):
    with pytest.raises(InputError, match="from 1 to 2,000,000"):
        read(CLEAN, max_words=count)


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_VECTOR_BYTES", "once unpacked"), ("MAX_SKIPPED_LINES", "unusable")]
)
def test_small_archive_of_much_filler(read, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(InputError, match=message):
        read(gzip.compress(CLEAN + b"\n" * 10_000))


def test_too_little_memory_is_seen_early(read, monkeypatch):
    monkeypatch.setattr(unpacking, "BLOCK_BYTES", 10_000)
    monkeypatch.setattr(limits, "free_memory", lambda: 1_000_000)
    shares = []
    content = "".join(f"{index:06} 1 2\n" for index in range(20_000))
    with pytest.raises(InputError, match=r"only 1 MB is free\. About [\d,]+ words would fit"):
        read(content, progress=lambda share, _: shares.append(share))
    assert shares == [0]


def test_progress_rises_to_the_end_and_can_cancel(read, monkeypatch):
    monkeypatch.setattr(unpacking, "BLOCK_BYTES", 10_000)
    content = "".join(f"{index} 1 2\n" for index in range(5000))
    shares = []
    read(content, progress=lambda share, _: shares.append(share))
    assert shares == sorted(shares) and len(shares) > 3 and shares[-1] == 1

    def cancel(share, _):
        if share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read(content, progress=cancel)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (CLEAN, True),
        (ROWS, True),
        (b"cat" + b",0.5" * 50, True),
        (b"2010 2010\ncat Katze\n", False),
        (b"cat Katze 0.9\n", False),
        (b"source\ttarget\trank\tconfidence\n7\t7\t1\t0.5\n8\t8\t1\t0.5\n", False),
    ],
)
def test_tells_vectors_from_dictionaries(tmp_path, content, expected):
    (tmp_path / "file").write_bytes(content)
    assert holds_vectors(tmp_path / "file") is expected


@pytest.mark.parametrize("header", ["", "3 3\n"])
def test_rows_without_words_are_refused(read, header):
    with pytest.raises(InputError, match=r"numbers but no words.*paste"):
        read(header + "0.5\t-1.25\t3.5\n-0.75\t0.5\t1\n2\t0.25\t0.5\n")
    assert read("7 0.5 1.5\n3 0.25 1\n0.5 1 2\n").words == ("7", "3", "0.5")


def test_entities_are_left_out(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SKIPPED_LINES", 1)
    vectors = read("cat 1 2\nENTITY/Cat 3 4\nENTITY/Dog 3 4\ndog 5 6\n", max_words=2)
    assert vectors.words == ("cat", "dog")
    assert "entities left out" in vectors.notes[-1] and "“ENTITY/Cat”" in vectors.notes[-1]


def test_word_piece_does_not_hide_its_word(read):
    vectors = read("tor 1 2\n▁tür 3 4\n▁tor 5 6\nen 7 8\n")
    assert vectors.words[vectors.find("tor")] == "▁tor"
    assert vectors.notes == ("Word pieces left out, since a whole word is spelled so: 1 (“tor”).",)
