"""How graph matching and the iterative systems reach their answers."""

import streamlit as st

from bli_app.sections.trajectories.player import draw_player
from bli_app.sections.trajectories.playground import draw_playground
from bli_app.sections.trajectories.steps import draw_curves, draw_landscape, draw_rounds
from bli_app.ui import session
from bli_app.ui.run_facts import page_title
from bli_app.ui.widgets import sections
from bli_core.analysis.trajectory import has_steps


def offer(message: str, buttons: dict[str, list[str]]) -> None:
    st.info(message)
    if not session.opened_runs():
        for label, methods in buttons.items():
            st.button(label, on_click=session.add_methods, args=(methods,), icon=":material/add:")


if session.shown():
    page_title("Trajectories", session.view())
else:
    st.title("Trajectories", anchor=False)
section = sections(["By step", "Landscape", "Player", "By round", "Playground"], "view")
if section == "Playground":
    draw_playground()
    st.stop()

view = session.view()
stepped = {label: run for label, run in view.runs.items() if has_steps(run)}
in_rounds = {label: run for label, run in view.runs.items() if run.result.alignment.rounds}
if section == "By round":
    if in_rounds:
        draw_rounds(in_rounds)
    else:
        offer(
            "The iterative, combined and tempered methods work in rounds, each built on the last. "
            "None of them is among these runs.",
            {"Run Combination EP": ["combo-ep"], "Run Tempered": ["tempered"]},
        )
elif not stepped:
    offer(
        "SGM (seeded FAQ) and GOAT climb towards a matching in steps. Neither is among these runs.",
        {"Run SGM and GOAT": ["sgm", "goat"]},
    )
elif section == "By step":
    draw_curves(stepped)
elif section == "Landscape":
    draw_landscape(stepped)
else:
    draw_player(stepped, view.row)
