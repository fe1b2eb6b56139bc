"""Read the dictionaries that Debian packages in the dictd format, one reader for each layout."""

import gzip
import re
import string
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from evidence import Pair, WeightedPair, plain_word, weigh_senses, without_brackets

INDEX_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
NUMBERED_SENSE = re.compile(r"^\d+\.", re.MULTILINE)
DING_EXAMPLE = re.compile(r'^ +"(.+)"  - (.+)$', re.MULTILINE)
DING_SLANG = re.compile(r"\[(?:slang|vulg\.)\]")
# An ordinary translation has a Dice coefficient of about a third.
DICE_SCALE = 3
JMDICT_COMMON_FORM = re.compile(r"\[(?:ichi|news|spec|gai)1\]")


def indexed_texts(share: Path) -> Iterator[tuple[str, str]]:
    """Yield each index key with its text, once for each text."""
    (index,) = share.glob("dictd/*.index")
    content = gzip.decompress(index.with_suffix(".dict.dz").read_bytes())
    rows = (line.split("\t") for line in index.read_text(encoding="utf-8").splitlines())
    for (offset, length), key in {(row[1], row[2]): row[0] for row in rows}.items():
        start = index_number(offset)
        yield key, content[start : start + index_number(length)].decode()


def index_number(digits: str) -> int:
    return sum(INDEX_DIGITS.index(digit) * 64**place for place, digit in enumerate(digits[::-1]))


def notice(share: Path) -> str:
    """Return the dictionary's own statement of its authors and licence."""
    return next(
        text for key, text in indexed_texts(share) if key.replace("-", "") == "00databaseinfo"
    )


def entries(share: Path) -> Iterator[tuple[str, str]]:
    """Yield the heading line and the body of each entry."""
    for _, text in indexed_texts(share):
        heading, _, body = text.partition("\n")
        yield heading, body


def headword(heading: str) -> str:
    return without_brackets(heading.partition(" /")[0])


def read_ergane(share: Path) -> Iterator[WeightedPair]:
    """Ergane lists senses and synonyms alphabetically, so only their number is informative."""
    translations: dict[str, list[str]] = {}
    for heading, body in entries(share):
        listed = re.split("[,;\n]", without_brackets(NUMBERED_SENSE.sub("", body)).strip())
        translations.setdefault(plain_word(headword(heading)), []).extend(map(plain_word, listed))
    for word, listed in translations.items():
        for translation in listed:
            yield word, translation, len(set(listed)) ** -0.5


def read_wikdict(share: Path) -> Iterator[WeightedPair]:
    """WikDict follows each line of translations with definitions in the headword's language."""
    for heading, body in entries(share):
        lines = re.findall(r"^\d+\. (.+)", body, re.MULTILINE) or body.splitlines()[:1]
        senses = [re.sub(r" \d+\.$", "", line) for line in lines]
        # An entry of many senses is the everyday one among its homographs.
        prominence = 1.0 if re.search(r"\b2\.", body) else 0.7
        yield from weigh_senses(headword(heading), senses, prominence)


def read_ding(share: Path) -> Iterator[WeightedPair]:
    """Ding's senses are unordered, so a pair weighs more the more phrases hold both its words."""
    listed: list[WeightedPair] = []
    phrases: set[Pair] = set()
    for heading, body in entries(share):
        labelled = body.partition("\n")[0]
        translations = without_brackets(labelled)
        if not DING_SLANG.search(labelled):
            listed.extend(weigh_senses(headword(heading), [translations]))
        phrases.add((headword(heading), translations))
        phrases.update(DING_EXAMPLE.findall(body))
    together: Counter[Pair] = Counter()
    left_counts: Counter[str] = Counter()
    right_counts: Counter[str] = Counter()
    for phrase in phrases:
        left, right = (set(re.findall(r"[\w-]+", side.lower())) for side in phrase)
        left_counts.update(left)
        right_counts.update(right)
        together.update((word, translation) for word in left for translation in right)
    for word, translation, weight in listed:
        if shared := together[word, translation]:
            dice = 2 * shared / (left_counts[word] + right_counts[translation])
            yield word, translation, DICE_SCALE * dice * weight**0.5


def read_jmdict(share: Path) -> Iterator[WeightedPair]:
    """JMdict heads an entry with all its spellings and marks the common ones."""
    for heading, body in entries(share):
        glosses = re.sub(r"Note: word usually written using kana alone|Note: .*", "", body)
        senses = [
            re.sub(r"\s*\n\s*", ",", without_brackets(sense).strip())
            for sense in NUMBERED_SENSE.split(glosses)
            if sense
        ]
        for position, form in enumerate(heading.split("/,")):
            is_usual = position == 0 or "usually written using kana" in body
            is_common = JMDICT_COMMON_FORM.search(form)
            prominence = (1.0 if is_usual else 0.3) * (1.0 if is_common else 0.4)
            yield from weigh_senses(headword(form), senses, prominence)


def read_mueller(share: Path) -> Iterator[WeightedPair]:
    """Mueller numbers parts of speech "1." and senses "1)", and mixes examples in after them."""
    for heading, body in entries(share):
        unlabelled = re.sub(r"_[IVX]+\b|_\S+", "", " ".join(body.split()))
        parts = [part for part in re.split(r"\b\d\. ", unlabelled) if re.search("[а-я]", part)]
        for part_number, part in enumerate(parts):
            # Running text, and so the vocabulary, mostly writes ё as е.
            senses = re.split(r"\b\d+\) ", part.replace("ё", "е"))
            # The first English word starts the examples.
            glosses = [re.split("[A-Za-z]", without_brackets(sense))[0] for sense in senses]
            yield from weigh_senses(heading, filter(str.strip, glosses), 1 / (1 + part_number / 2))
