"""Every link in the Markdown files, and every page that the source names, leads somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("data/*.md")])
SOURCE_FOLDERS = ("bli_core", "bli_app", "pages", "benchmarks", "tests", "data/build")


def prose(page: Path) -> str:
    """A page without its fenced code, where `#` starts a comment and `[i](x)` is a call."""
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub makes from a page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page: Path) -> list[str]:
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", text) if "://" not in link]


def resolves(link: str, origin: Path) -> bool:
    """`origin` is the file that the link is relative to."""
    name, _, anchor = link.partition("#")
    target = origin.parent / name if name else origin
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page: Path) -> None:
    assert [link for link in relative_links(page) if not resolves(link, page)] == []


def test_pages_named_in_the_source_exist() -> None:
    named = [
        (path.name, link)
        for folder in SOURCE_FOLDERS
        for path in (ROOT / folder).rglob("*.py")
        for link in re.findall(r"docs/[\w-]+\.md(?:#[\w-]+)?", path.read_text(encoding="utf-8"))
    ]
    assert named
    assert [(name, link) for name, link in named if not resolves(link, ROOT / "README.md")] == []


def test_every_page_and_picture_is_linked() -> None:
    linked = {
        (page.parent / link.partition("#")[0]).resolve()
        for page in PAGES
        for link in relative_links(page)
    }
    files = [*ROOT.glob("docs/*.md"), *ROOT.glob("docs/images/*.png")]
    assert [path.name for path in files if path.resolve() not in linked] == []
