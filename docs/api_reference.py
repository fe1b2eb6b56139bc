"""Write docs/api.md from the docstrings of all that `bli_core` exports: `make docs`."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import fill
from typing import Any

import bli_core
from bli_core import METHODS
from bli_core.methods.options import Option

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
INTRODUCTION = """\
<!-- Generated from the docstrings by `make docs`. Edit those, and not this page. -->

# API reference

Every name here is imported from `bli_core`. The examples assume that, and `import numpy as np`.
The [library guide](library.md) shows how they work together."""
# The chapters, with the parts of `bli_core` whose names each holds.
CHAPTERS = {
    "Aligning": ("methods", "retrieval"),
    "Estimators": (),
    "Input": ("inputs", "loading", "errors"),
    "Evaluating": ("evaluation", "sweeps", "sweeping"),
    "Building a dictionary": ("inducing", "lexicon"),
    "Saving": ("storage",),
}


def reference() -> str:
    chapters: dict[str, list[str]] = {title: [] for title in CHAPTERS}
    chapters["Estimators"] = ["METHODS", *(method.__name__ for method in METHODS.values())]
    homes = {part: title for title, parts in CHAPTERS.items() for part in parts}
    for name in sorted(set(dir(bli_core)) - set(chapters["Estimators"])):
        chapters[homes[getattr(bli_core, name).__module__.split(".")[1]]].append(name)
    contents = (f"- {title}: {', '.join(map(link, names))}" for title, names in chapters.items())
    blocks = [INTRODUCTION, "\n".join(contents)]
    for title, names in chapters.items():
        blocks.append(f"## {title}")
        for name in names:
            blocks += [f"### {name}", *entry(name, getattr(bli_core, name))]
    return "\n\n".join(blocks) + "\n"


def docstring(thing: object) -> str:
    """Its own docstring: not an inherited one, nor the signature that a dataclass falls back on."""
    text = thing.__doc__ or ""
    return "" if re.match(r"\w+\(.*\)$", text) else inspect.cleandoc(text)


def entry(name: str, thing: Any) -> Iterator[str]:
    if thing is METHODS:
        yield (
            "A dict of the estimator classes, by the names that `--method` takes. Each is a "
            f"{link('Method')}, with `fit` and `random_seed`."
        )
    elif thing in METHODS.values():
        yield f"`{thing.name}` ({thing.paper})"
        yield from markdown(docstring(thing))
        if thing.options:
            yield "\n".join(map(option_item, thing.options))
    else:
        if is_called_by_users(thing):
            yield code(fill(signature(name, thing), 96, subsequent_indent="    "))
        yield from markdown(docstring(thing))
        if inspect.isclass(thing):
            yield from members(thing)


def is_called_by_users(thing: Any) -> bool:
    """Not so an exception, or a class that lists only attributes because the library makes it."""
    text = docstring(thing)
    is_exception = inspect.isclass(thing) and issubclass(thing, Exception)
    return not is_exception and ("Parameters\n" in text or "Attributes\n" not in text)


def members(cls: type) -> Iterator[str]:
    """The public methods and properties that have docstrings: a list, and then the long ones."""
    short, long = [], []
    for name, member in vars(cls).items():
        if name[0] != "_" and hasattr(member, "__get__") and (text := docstring(member)):
            bound = getattr(cls, name)
            usage = signature(name, bound) if callable(bound) else name
            if "\n---" in text:
                long += [f"#### {cls.__name__}.{name}", code(usage), *markdown(text)]
            else:
                short.append(f"- `{usage}`: {' '.join(text.split())}")
    if short:
        yield from ["**Members**", "\n".join(short)]
    yield from long


def signature(name: str, function: Any) -> str:
    """Without annotations, since the docstring says the types in words."""
    words: list[str] = []
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        if each.default is not each.empty:
            shown = getattr(each.default, "__name__", repr(each.default))
            words.append(f"{each.name}={re.sub('<.*>', '...', shown)}")
        elif each.name != "self":
            words.append(str(each.replace(annotation=each.empty)))
    return f"{name}({', '.join(words)})"


def markdown(text: str) -> Iterator[str]:
    """The blocks of a NumPy-style docstring."""
    summary, *sections = re.split(r"^(.+)\n-{3,}\n", text, flags=re.MULTILINE)
    yield summary.strip()
    for title, body in zip(sections[::2], map(str.strip, sections[1::2]), strict=True):
        if title == "Examples":
            # The introduction says where the names come from.
            yield code(re.sub(r">>> from bli_core import .*\n", "", body))
        elif title in ("Parameters", "Attributes"):
            yield "\n".join(f"- {item(each)}" for each in re.split(r"\n(?=\S)", body))
        elif title in ("Returns", "Raises"):
            yield "\n".join(f"{title} {item(each)}" for each in re.split(r"\n(?=\S)", body))
        else:
            yield from [f"**{title}**", body]


def item(text: str) -> str:
    head, _, description = text.partition("\n")
    names, _, kind = head.partition(" : ")
    line = f"`{names}` ({kind})" if kind else f"`{names}`"
    return f"{line}: {' '.join(description.split())}" if description.strip() else line


def option_item(option: Option) -> str:
    values = ", ".join(option.choices) or "{:,g} to {:,g}".format(*option.bounds)
    return f"- `{option.name}={option.default!r}` ({values}): {option.help}."


def link(name: str) -> str:
    return f"[{name}](#{name.lower()})"


def code(text: str) -> str:
    return f"```python\n{text}\n```"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
