"""Which of a workspace's dictionaries a grid tests on, unless a person chooses another."""

from dataclasses import replace

from bli_core.storage.workspace import BUNDLED, Workspace
from bli_core.sweeps.grid import Grid, Pair


def usual_test(workspace: Workspace, pair: Pair) -> str | None:
    """The dictionary that was added as the test words of a pair of names, if one was.

    Where the workspace did not record what an added dictionary is for, it counts as the test of
    another added one. Of several, it is the one that has least in common with the pair's own.
    """
    source, target, training = str(pair.source), str(pair.target), str(pair.dictionary)
    added = workspace.added_dictionaries()
    names = workspace.dictionaries(source, target)
    if training not in names:
        return None
    others = [added[name] for name in names if name not in (training, BUNDLED)]
    tests = [each.name for each in others if each.for_testing] or [
        each.name for each in others if each.for_testing is None and training != BUNDLED
    ]

    def words(name: str) -> set[str]:
        return {word for word, _ in workspace.dictionary(name, source, target).pairs}

    def overlap(name: str) -> float:
        return len(words(name) & words(training)) / len(words(name))

    return min(tests, key=overlap, default=None)


def with_usual_tests(workspace: Workspace, grid: Grid) -> Grid:
    """An open grid as it would have been, had the page offered it the test dictionaries."""
    if grid.protocol != "open":
        return grid
    pairs = (replace(p, test=p.test or usual_test(workspace, p)) for p in grid.directions)
    return replace(grid, pairs=tuple(pairs))
