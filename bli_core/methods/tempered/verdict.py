"""The unsupervised criterion's statistics for a task, under the name that the manual gives."""

from bli_core.methods.problem import Problem
from bli_core.retrieval.criterion import Verdict, unsupervised_criterion
from bli_core.retrieval.space import SharedSpace


def judge(problem: Problem, space: SharedSpace) -> Verdict:
    """The verdict on the `space` into which any method mapped `problem`."""
    return unsupervised_criterion(*problem.normalised, space)
