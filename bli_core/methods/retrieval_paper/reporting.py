"""Notes that the baselines share."""

from bli_core.methods.problem import Problem


def clamp_notes(problem: Problem, words: int, purpose: str) -> tuple[str, ...]:
    """A note if a side has fewer than the `words` that a preset takes for `purpose`."""
    fewest = min(len(problem.source), len(problem.target))
    if fewest >= words:
        return ()
    return (f"The preset takes {words:,} words {purpose}; a side has only {fewest:,}, all used.",)
