"""The grids that rebuild a preset from the data at hand."""

from collections.abc import Sequence
from dataclasses import dataclass

from bli_core.errors import InputError
from bli_core.sweeps.choices import MethodChoice
from bli_core.sweeps.grid import Grid, split_codes
from bli_core.sweeps.papers import Found, Holdings
from bli_core.sweeps.presets import Preset


@dataclass(frozen=True)
class Supply:
    """What was found for each of a preset's pairs."""

    preset: Preset
    found: dict[str, Found]

    @classmethod
    def of(cls, preset: Preset, holdings: Holdings) -> "Supply":
        tested = preset.protocol == "open"
        return cls(
            preset, {pair: holdings.find(split_codes(pair), tested) for pair in preset.pairs}
        )

    @property
    def absent(self) -> list[str]:
        """The pairs that have no data at all."""
        return [name for name, found in self.found.items() if found.pair is None]

    @property
    def substituted(self) -> list[str]:
        """The pairs that run on data other than the papers' own."""
        return [name for name, found in self.found.items() if found.pair and found.commands]

    @property
    def commands(self) -> list[str]:
        """What fetches all that is missing."""
        return list(dict.fromkeys(line for each in self.found.values() for line in each.commands))

    def grids(
        self, methods: Sequence[str] = (), vocabulary: int | None = None, published: bool = False
    ) -> list[Grid]:
        """`methods` may give options to the preset's own, as in `goat:max_steps=10`.

        With `published`, those that are given no options take their papers' settings.
        """
        preset = self.preset
        pairs = {name: found.pair for name, found in self.found.items() if found.pair}
        if not pairs:
            raise InputError(
                f"There is no data for {', '.join(preset.pairs)}. "
                f"Fetch it: {'; '.join(self.commands)}"
            )
        grids = []
        if preset.measures_isomorphism:
            # Both measures are symmetric, so one direction of a pair serves the other.
            once = {frozenset(split_codes(name)): name for name in reversed(pairs)}.values()
            grids.append(Grid([pairs[name] for name in pairs if name in once], isomorphism=True))
        if preset.methods:
            grids.append(
                Grid(
                    list(pairs.values()),
                    preset.seeds,
                    [_with_options(name, methods, published) for name in preset.methods],
                    preset.retrievals,
                    protocol=preset.protocol,
                    vocabulary=vocabulary,
                )
            )
        return grids


def _with_options(name: str, methods: Sequence[str], published: bool) -> str:
    given = {MethodChoice.parse(text): text for text in methods if text.partition(":")[0] == name}
    if len(given) > 1:
        raise InputError(
            f"A preset has one column for {name}, so give it once. "
            "To compare options, run a grid without a preset."
        )
    text = next(iter(given.values()), name)
    return MethodChoice.published(name).text if published and text == name else text
