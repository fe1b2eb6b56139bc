"""A method that a user writes is checked and told apart like the built-in ones."""

from typing import Literal

import pytest
from planted import planted_task

from bli_core import GOAT, Grid, InputError, Procrustes, option, run_method


class Tuned(Procrustes):
    plain: float = 1
    described: float = option(1, "A weight", bounds=(0, 2))
    kind: Literal["a", "b"] = "a"


def test_every_field_is_an_option_of_its_annotated_type():
    values = Tuned(plain=-0.5, described=0.5).option_values
    assert values == {"plain": -0.5, "described": 0.5, "kind": "a"}
    for wrong in ({"described": 3}, {"kind": "c"}, {"plain": "x"}):
        with pytest.raises(InputError):
            Tuned(**wrong)


def test_its_runs_pass_for_no_other():
    task = planted_task()
    methods = [Procrustes(), Tuned(), Tuned(plain=2), Tuned(kind="b")]
    assert len({run_method(task, method).id for method in methods}) == len(methods)


def test_a_field_that_could_not_be_saved_is_refused():
    with pytest.raises(TypeError, match="weights needs a default, and the type int"):

        class Weighted(GOAT):
            weights: tuple[float, ...] = ()


def test_a_grid_says_that_it_needs_a_listed_method():
    with pytest.raises(InputError, match="only those in METHODS"):
        Grid(["es-pt"], seeds=[25], methods=[Tuned()])
