"""The Trajectories tab that plays the steps around the selected word."""

import time
from collections.abc import Mapping

import streamlit as st

from bli_app.figures.player import candidate_mass, step_matrices
from bli_app.sections.answers import answer_text
from bli_app.server.memo import memoised, remember
from bli_app.ui.screening import coarse_words
from bli_app.ui.widgets import chart, linked, plain
from bli_core import Run
from bli_core.analysis.replay import Replay, leading_candidates, replay, watched_pairs
from bli_core.analysis.trajectory import trace_of
from bli_core.analysis.word_answer import known_answer

WORDS = 10
CANDIDATES = 7
FRAME_SECONDS = 0.8


def draw_player(runs: Mapping[str, Run], row: int) -> None:
    state, first = st.session_state, next(iter(runs.values()))
    replays = {label: _replays(run, first, row) for label, run in runs.items()}
    last = max(len(block.direction) for block, _ in replays.values())
    watched = next(iter(replays.values()))[0].rows
    word = plain(first.task.source.words[watched[0]])
    if watched[0] != row:
        st.caption(f"The selected word is a seed or outside the graph. Its nearest is *{word}*.")

    def toggle() -> None:
        state["playing"], state["frame_time"] = not state.get("playing"), time.monotonic()
        if state["playing"] and state["step"] >= last:
            state["step"] = 1

    playing = bool(state.get("playing"))

    @st.fragment(run_every=FRAME_SECONDS if playing else None)
    def frame() -> None:
        running = playing and state["playing"]
        if running and time.monotonic() > state["frame_time"] + FRAME_SECONDS / 2:
            state["step"] = min(state.get("step", 1) + 1, last)
            state["playing"], state["frame_time"] = state["step"] < last, time.monotonic()
        if bool(state.get("playing")) != playing:
            st.rerun()  # Only a full run starts or stops the timer.
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium", wrap=False):
            icon = ":material/pause:" if playing else ":material/play_arrow:"
            st.button("Pause" if playing else "Play", icon=icon, on_click=toggle, key="play")
            step = st.slider(
                "Step",
                1,
                max(last, 2),
                format="Step %d",
                label_visibility="collapsed",
                **linked("step", 1),
            )
        nodes = len(trace_of(first).source_nodes)
        chart(
            step_matrices(runs, {label: block for label, (block, _) in replays.items()}, step),
            "matrices",
            f"Step {step} around *{word}*",
            f"{len(watched)} of {nodes:,} words against their translations, so the diagonal is "
            "right; stronger colour is more of a word's mass, or a larger centred gradient.",
        )
        columns = st.columns(len(runs), gap="medium")
        guide = "Its candidates' mass in the plan after each step: stronger colour is more."
        for column, (label, run) in zip(columns, runs.items(), strict=True):
            answer, title = known_answer(run, watched[0]), f"{label}: *{word}*"
            if answer is not None:
                title = answer_text(label, run, watched[0], answer)
            with column:
                drawn = candidate_mass(run, replays[label][1], step, answer)
                chart(drawn, f"mass-{label}", title, guide)

    frame()


@memoised
def _replays(run: Run, leader: Run, row: int) -> tuple[Replay, Replay]:
    """The block of words around `row`, the same as `leader`'s, and its own leading candidates."""
    task, coarse = run.task, coarse_words(run.task)
    spaces = remember(("normalised", task.digest), lambda: task.problem().normalised)
    pairs = watched_pairs(leader, spaces, row, WORDS, coarse)
    whole = replay(run, spaces, pairs[:, 0])
    named = [known_answer(run, pairs[0, 0]), int(pairs[0, 1])]
    known = [column for column in named if column is not None]
    candidates = leading_candidates(whole, known, CANDIDATES, coarse.target)
    return whole.narrowed(pairs[:, 1]), whole.narrowed(candidates)
