"""The library call and `bli induce`, on languages whose answers are known."""

from dataclasses import replace

import pytest
from planted import planted_languages

from bli_app.cli import main
from bli_core import AlignmentFailed, InputError, induce
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.inputs.exports import write_word2vec
from bli_core.lexicon import aligning

SOURCE, TARGET, PLANTED = planted_languages(words=300)
SEEDS = PLANTED.pairs[:25]
UNRELATED = planted_languages(words=300, seed=1)[1]


def firsts(lexicon):
    return tuple((entry.source, entry.target) for entry in lexicon.entries(top=1))


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs `bli induce` in a folder that holds s.vec, t.vec, other.vec and seeds.txt."""
    monkeypatch.chdir(tmp_path)
    for name, vectors in (("s", SOURCE), ("t", TARGET), ("other", UNRELATED)):
        with (tmp_path / f"{name}.vec").open("wb") as file:
            write_word2vec(vectors.words, vectors.matrix, file)
    (tmp_path / "seeds.txt").write_text("".join(f"{left} {right}\n" for left, right in SEEDS))

    def run(flags, target="t.vec"):
        return main(
            f"induce --source s.vec --target {target} --dictionary seeds.txt {flags}".split()
        )

    return run


def test_every_word_gets_its_translation_first_and_confidence_falls_with_rank():
    lexicon = induce(SOURCE, TARGET, SEEDS)
    assert firsts(lexicon) == PLANTED.pairs
    entries = lexicon.translations("S100")
    assert [entry.rank for entry in entries] == list(range(1, 11))
    chances = [entry.confidence for entry in entries]
    assert chances == sorted(chances, reverse=True)
    assert 1 > chances[0] > 0.5 > chances[1] >= 0
    assert lexicon.translations("s3")[0][3:] == (1, "seed")
    assert lexicon.translations("unheard of") == []


def test_words_past_the_aligned_ones_are_translated_and_can_be_seeds(monkeypatch):
    monkeypatch.setattr(aligning, "ALIGNED_WORDS", 280)
    assert firsts(induce(SOURCE, TARGET, PLANTED.pairs[-25:], "procrustes")) == PLANTED.pairs


def test_identical_spellings_help_only_when_the_seeds_fail():
    words = tuple(f"s{word[1:]}" if len(word) == 4 else word for word in TARGET.words)
    alike = replace(TARGET, words=words)
    assert not induce(SOURCE, alike, SEEDS, "procrustes").ranking.notes
    rescued = induce(SOURCE, alike, method="procrustes")
    assert firsts(rescued)[:100] == PLANTED.pairs[:100]
    assert "200 identical spellings" in rescued.ranking.notes[-1]
    with pytest.raises(AlignmentFailed, match="use the tempered method"):
        induce(SOURCE, alike, SEEDS[:2], "procrustes", spellings=False)


@pytest.mark.parametrize("seeds", [25, 300])
@pytest.mark.parametrize("method", ["tempered", "procrustes"])
def test_unrelated_spaces_give_no_lexicon(method, seeds):
    with pytest.raises(AlignmentFailed, match="What would help"):
        induce(SOURCE, UNRELATED, PLANTED.pairs[:seeds], method)


def test_seed_counts_that_cannot_be_met_are_refused():
    with pytest.raises(InputError, match="has 25 one-to-one pairs"):
        induce(SOURCE, TARGET, SEEDS, seeds=26)
    with pytest.raises(InputError, match="no dictionary was given"):
        induce(SOURCE, TARGET, seeds=5)
    with pytest.raises(InputError, match="wrong way round"):
        induce(TARGET, SOURCE, SEEDS)


def test_the_command_writes_ranked_rows(command, tmp_path, capsys):
    assert command("--out out.tsv --top 2") == 0
    header, *rows = (line.split("\t") for line in (tmp_path / "out.tsv").read_text().splitlines())
    assert header == ["source", "target", "rank", "confidence", "status"]
    assert tuple((row[0], row[1]) for row in rows if row[2] == "1") == PLANTED.pairs
    assert len(rows) == 600
    assert "300 words from 25 seeds" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["out.txt", "out.xlsx", "out.csv"])
def test_the_command_writes_each_format(command, tmp_path, name):
    assert command(f"--out {name} --top 1 --method procrustes") == 0
    # A table says which rows are the model's guesses, and those are not read as known pairs.
    assert read_dictionary(tmp_path / name).pairs == (PLANTED.pairs if name == "out.txt" else SEEDS)


def test_a_failed_run_exits_1_and_leaves_the_folder_as_it_was(command, tmp_path, capsys):
    before = set(tmp_path.iterdir())
    assert command("--out out.tsv", target="other.vec") == 1
    assert set(tmp_path.iterdir()) == before
    assert "What would help" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--out ./seeds.txt --force", "one of the inputs"),
        ("--out old.tsv", "add --force"),
        ("--out out.pdf", "End its name in"),
        ("--out nowhere/out.tsv", "Cannot write in the folder"),
        ("--out .", "is a folder"),
        ("--out out.tsv --min-confidence 90", "from 0 to 1"),
    ],
)
def test_a_bad_destination_is_found_before_any_reading(command, tmp_path, capsys, flags, message):
    (tmp_path / "old.tsv").write_text("mine")
    assert command(flags, target="missing.vec") == 2
    assert message in capsys.readouterr().err
    assert (tmp_path / "old.tsv").read_text() == "mine"


def test_force_replaces_a_file(command, tmp_path):
    (tmp_path / "old.txt").write_text("mine")
    assert command("--out old.txt --force --method procrustes --min-confidence 1") == 0
    assert read_dictionary(tmp_path / "old.txt").pairs == SEEDS
