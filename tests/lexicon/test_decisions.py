"""A person's decisions: what they override, and how they are kept."""

from dataclasses import replace

import pytest
from planted import planted_languages

from bli_app.server.building import Project
from bli_core import Decision, InputError, induce
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.lexicon.review import correction, matching_words, words_to_confirm
from bli_core.storage import workspace as workspaces
from bli_core.storage.saved_projects import SavedProject
from bli_core.storage.workspace import Workspace

SOURCE, TARGET, PLANTED = planted_languages(words=300)
SEEDS = Decision("seeds", PLANTED.pairs[:40])
REJECTION = Decision("reject", (("s50", "t50"),))


@pytest.fixture(scope="module")
def lexicon():
    return induce(SOURCE, TARGET, SEEDS.pairs, "procrustes")


def targets(lexicon, word):
    return [entry.target for entry in lexicon.translations(word)]


def test_decisions_override_the_model(lexicon):
    second = targets(lexicon, "s60")[1]
    decided = lexicon.decided(
        REJECTION,
        Decision("accept", (("S60", second),)),
        Decision("correct", (("s70", "a new word"), ("s70", "t70"))),
    )
    assert targets(decided, "s50") == targets(lexicon, "s50")[1:]
    assert decided.translations("s60")[0] == ("s60", second, 1, 1, "accepted")
    assert decided.translations("s70")[0] == ("s70", "a new word", 1, 1, "corrected")
    assert "t70" not in targets(decided, "s70")
    restored = decided.decided(Decision("withdraw", REJECTION.pairs))
    assert restored.translations("s50") == lexicon.translations("s50")


def corrected(lexicon, word, typed):
    return lexicon.decided(correction(lexicon, word, typed))


def test_a_correction_rejects_no_translation_that_a_rejection_moved_up(lexicon):
    assert corrected(lexicon, "s50", "mine").rejected("s50") == ["t50"]
    mended = corrected(lexicon.decided(REJECTION), "s50", "mien")
    assert mended.rejected("s50") == ["t50"]
    assert correction(mended, "s50", "mien") is None
    assert targets(corrected(mended, "s50", "mine"), "s50") == [
        "mine",
        *targets(lexicon, "s50")[1:],
    ]


def test_a_translation_keeps_its_spelling_and_stands_for_its_vector(lexicon):
    others = targets(lexicon, "s50")[1:]
    respelled = corrected(lexicon, "s50", "T50")
    assert targets(respelled, "s50") == ["T50", *others]
    assert respelled.rejected("s50") == []
    listed = lexicon.decided(Decision("seeds", (("s50", "T50"),)))
    assert targets(listed, "s50") == ["T50", *others]
    assert targets(listed.decided(REJECTION), "s50") == others


def test_a_rejected_seed_stays_out_until_it_is_typed_anew(lexicon):
    rejected = lexicon.decided(Decision("reject", SEEDS.pairs[:1]), SEEDS)
    assert "t0" not in targets(rejected, "s0")
    retyped = rejected.decided(Decision("seeds", SEEDS.pairs[1:]), SEEDS)
    assert retyped.translations("s0")[0].status == "seed"


def test_the_next_run_starts_from_seeds_and_accepted_pairs_but_no_rejected_one():
    history = (
        Decision("seeds", (("s1", "t1"), ("s2", "t9"), ("s3", "no vector"))),
        Decision("correct", (("s2", "t2"), ("s2", "t9"))),
        Decision("accept", (("s4", "t4"),)),
    )
    rows = Project(SavedProject(Workspace(), "s", "t"), SOURCE, TARGET).seeds(history).tolist()
    assert rows == [[number, TARGET.find(f"t{number}")] for number in (1, 2, 4)]


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx", "txt"])
def test_an_export_reads_back_with_its_decisions_and_odd_words(lexicon, tmp_path, suffix):
    odd = ("=1+1", "<b>", "007", "null", "![x](y)", "ice cream")
    renamed = replace(lexicon, source=replace(SOURCE, words=(*SOURCE.words[:-6], *odd)))
    expected = dict(zip(renamed.source.words, dict(PLANTED.pairs).values(), strict=True))
    decided = renamed.decided(
        Decision("accept", tuple((word, expected[word]) for word in odd)),
        Decision("correct", (("s70", "=t"), ("s70", "t70"))),
    )
    decided.write(path := tmp_path / f"out.{suffix}", top=1)
    expected["s70"] = "=t"
    if suffix == "txt":
        del expected["ice cream"]
    else:
        expected = {word: expected[word] for word in (*dict(SEEDS.pairs), "s70", *odd)}
    assert read_dictionary(path).pairs == tuple(expected.items())


def test_unsure_words_are_suggested_by_frequency_until_they_are_decided():
    lexicon = induce(SOURCE, TARGET.head(280), SEEDS.pairs, "procrustes")
    orphans = [left for left, right in PLANTED.pairs[3:] if TARGET.find(right) >= 280]
    suggested = words_to_confirm(lexicon, 5)
    assert len(suggested) == 5
    assert suggested == [word for word in orphans if word in suggested]
    decided = lexicon.decided(Decision("accept", ((suggested[0], "mine"),)))
    assert words_to_confirm(decided, 4) == suggested[1:]


def test_no_coarse_word_is_picked_but_a_search_finds_it():
    lexicon = induce(SOURCE, TARGET.head(280), SEEDS.pairs, "procrustes")
    first, second = words_to_confirm(lexicon, 2)
    coarse = {first: "fuck", targets(lexicon, second)[1]: "shit"}
    source, target = (
        replace(side, words=tuple(coarse.get(word, word) for word in side.words))
        for side in (lexicon.source, lexicon.target)
    )
    renamed = replace(lexicon, source=source, target=target)
    for picked in (words_to_confirm(renamed, 300), matching_words(renamed, "", 300)):
        assert picked
        assert not {"fuck", second} & set(picked)
    assert matching_words(renamed, "fu", 5) == ["fuck"]


def test_looking_up_finds_either_language_with_whole_words_first(lexicon):
    assert matching_words(lexicon, " T25 ", 3) == ["s25", "s250", "s251"]
    decided = lexicon.decided(Decision("accept", (("s7", "Katze"),)))
    assert matching_words(decided, "katz", 5) == ["s7"]


def test_decisions_are_kept_in_order_and_undone_from_the_end():
    SavedProject(Workspace(), "s", "t").decide(SEEDS)
    SavedProject(Workspace(), "s", "t").decide(REJECTION)
    saved = SavedProject(Workspace(), "s", "t")
    assert saved.history() == (SEEDS, REJECTION)
    assert (
        SavedProject(Workspace(), "t", "s").history()
        == SavedProject(Workspace("a"), "s", "t").history()
        == ()
    )
    saved.undo(saved.history())
    assert saved.history() == (SEEDS,)
    saved.undo(saved.history())
    assert saved.history() == ()


def test_undo_removes_the_step_that_was_seen_and_only_once():
    saved, later = SavedProject(Workspace(), "s", "t"), Decision("accept", (("s9", "t9"),))
    for step in (REJECTION, SEEDS, REJECTION, REJECTION):
        saved.decide(step)
    seen = saved.history()
    assert seen == (REJECTION, SEEDS, REJECTION)
    saved.decide(later)
    saved.undo(seen)
    saved.undo(seen)
    assert saved.history() == (REJECTION, SEEDS, later)


def test_decisions_count_towards_a_visitors_allowance(monkeypatch):
    monkeypatch.setattr(workspaces, "VISITOR_BYTES", 1000)
    saved = SavedProject(Workspace("visitor"), "s", "t")
    saved.decide(SEEDS)
    with pytest.raises(InputError, match="A visitor may keep"):
        saved.decide(Decision("seeds", SEEDS.pairs[1:]))
