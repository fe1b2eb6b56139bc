"""The Spaces page's two tabs, and the projection that both draw."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.spaces import Canvas, bounds_of, word_map, word_zoom
from bli_app.sections.analysing import Points, point_data, selects_word
from bli_app.sections.answers import answer_text, similarity_text
from bli_app.server.memo import memoised, remember
from bli_app.server.runs import PICTURES
from bli_app.tables import rank_text, rounded, search, spelled
from bli_app.ui import session
from bli_app.ui.screening import coarse_words
from bli_app.ui.waiting import on_request
from bli_app.ui.widgets import chart, choice, heading, linked, plain, table, tall_area
from bli_core import Run, Task
from bli_core.analysis.gold_ranks import ranks_of
from bli_core.analysis.projection import Frame, Positions, WordPairs
from bli_core.analysis.word_answer import place_in_test, word_candidates
from bli_core.analysis.word_surroundings import Surroundings, surroundings
from bli_core.arrays import Floats, Indices
from bli_core.storage.umap_cache import cache_layouts, cached_layouts

SAMPLES = (50, 200, 500, 1000, 3000, 10_000)
NEIGHBOURS = 10
LISTED_NEIGHBOURS = 50
MOST_RINGS = 200

frame_of = memoised(Frame.of)


class Projection(NamedTuple):
    """Where every word lies before and after alignment, and what the picture is of."""

    name: str
    before: Positions
    after: Positions


def project(view: session.View, run: Run, kind: str, dimensions: int) -> Projection:
    """PCA at once. UMAP once a worker has laid it out, with PCA in its place until then."""
    task, frame, target = view.task, frame_of(view.task), plain(view.languages[1])
    layouts = _layouts(task) if kind == "UMAP" else None

    def picture(of: Run | None) -> Positions:
        key = ("picture", task.digest, of and of.id, dimensions, layouts is None)
        if layouts is None:
            return remember(key, lambda: frame.pca(of, dimensions))
        return remember(key, lambda: frame.placed(of, layouts[dimensions]))

    name = f"cosine UMAP of the {target} words"
    if layouts is None:
        name = f"PCA of the {target} words ({frame.principal[dimensions][1]:.0%} of the variance)"
    return Projection(name, picture(None), picture(run))


def _layouts(task: Task) -> dict[int, Floats] | None:
    if (layouts := memoised(cached_layouts)(task)) is not None:
        return layouts
    # Choosing UMAP asks for it. After a cancel, or for other words, the button does.
    start = not st.session_state.get("umap_asked")
    st.session_state["umap_asked"] = True
    return on_request(
        cache_layouts, task, label="UMAP", button="Lay out with UMAP", start=start, worker=PICTURES
    )


def _layout(key: str) -> tuple[DeltaGenerator, DeltaGenerator, DeltaGenerator]:
    """Room for a heading, and below it for a tall figure and a table."""
    top, (left, right) = st.container(), st.columns([8, 5], gap="medium")
    with left:
        return top, tall_area(key), right


def draw_map(view: session.View, label: str, run: Run, controls: DeltaGenerator, kind: str) -> None:
    task, pairs = view.task, memoised(WordPairs.of)(run)
    with controls:
        dimensions = int(choice("Dimensions", ["2D", "3D"], "dimensions")[0])
        count = st.selectbox("Pairs", SAMPLES, 1, width=95, **linked("pairs", SAMPLES[1]))
        share = st.slider("Aligned", 0, 100, 100, 10, "%d%%", **linked("aligned", 100))
    name, before, after = project(view, run, kind, dimensions)
    words = memoised(pair_table)(run)
    top, area, right = _layout("map")
    with right:
        text = st.text_input(
            "Search",
            placeholder="Search every word",
            type="search",
            label_visibility="collapsed",
            **linked("map_search", ""),
        )
        listed, about = _listed(words, text or "", view)
        st.caption(about)
        table(listed, "map-words", word_column="Source", rows=8, searched=bool(text))

    found = listed.index.to_numpy()[:MOST_RINGS] if text else np.empty(0, int)
    sample = pairs.sample(count)
    sample = sample[~coarse_words(task).source[pairs.rows[sample]]]
    shown = np.union1d(sample, np.flatnonzero(np.isin(pairs.rows, [view.row, *found])))
    canvas = Canvas(task, view.languages, bounds_of(before.target, before.source))

    def picked(points: Points) -> None:
        rows = sorted({data[0] for data in point_data(points)})
        if len(rows) == 1:
            session.select_word(task.source.words[rows[0]])
        st.session_state["lassoed"] = (task.source.digest, rows)

    aligned = f"in {label}'s fitted space" if run.result.matched else "after alignment"
    moment = {0: "before alignment", 100: aligned}.get(share, f"{share}% of the way")
    with top:
        chart(
            word_map(canvas, before.towards(after, share / 100), pairs, shown, view.row, found),
            "map",
            f"Both languages {moment}",
            f"{len(shown):,} of {len(pairs.rows):,} words shown, each joined to its translation, "
            f"on a {name}.",
            picked,
            area=area,
        )


def pair_table(run: Run) -> pd.DataFrame:
    """Every source word, by its row. One without a known translation has empty cells."""
    task, pairs = run.task, WordPairs.of(run)
    targets = np.array([*task.target.words, ""], object)
    known = {
        "Translation": targets[pairs.columns],
        "Answer": targets[pairs.answers],
        "Outcome": pairs.outcomes,
    }
    words = pd.DataFrame({"Source": task.source.words})
    return words.join(pd.DataFrame(known, index=pairs.rows)).fillna("")


def _listed(words: pd.DataFrame, text: str, view: session.View) -> tuple[pd.DataFrame, str]:
    digest, rows = st.session_state.get("lassoed", ("", []))
    if text:
        found = search(words, text, ["Source", "Translation", "Answer"])
        return found, f"{len(found):,} of {len(words):,} words match, and are ringed on the map."
    if digest == view.task.source.digest and rows:
        return words.loc[rows], f"{len(rows):,} picked on the map. Click a row to select its word."
    source = frame_of(view.task).before.source
    closest = np.argsort(-(source @ source[view.row]))[:LISTED_NEIGHBOURS]
    return words.iloc[closest], "Similar words. Click or lasso (2D) to list others."


def draw_neighbourhood(
    view: session.View, label: str, run: Run, controls: DeltaGenerator, kind: str
) -> None:
    task, row = view.task, view.row
    with controls:
        fitted = choice("Axes", ["Fitted to these words", "The map's"], "axes") != "The map's"
    projection = project(view, run, kind, 2)
    pairs = np.concatenate([task.seeds, task.gold])
    gold = pairs[pairs[:, 0] == row, 1]
    at_hand = run.space.small or place_in_test(task, row) is not None
    candidates = memoised(word_candidates)(run, row)[0] if at_hand else None
    answers = gold[:0] if candidates is None else candidates[:1]
    around = surroundings(run, projection.after, row, NEIGHBOURS, np.concatenate([gold, answers]))
    points = around.fitted_points() if fitted else around.map_points
    count, word = min(NEIGHBOURS, len(task.target)), plain(view.word)

    top, area, right = _layout("zoom")
    with top:
        canvas = Canvas(task, view.languages, bounds_of(points))
        chart(
            word_zoom(canvas, around, points, gold, int(answers[0]) if len(answers) else None),
            "zoom",
            f"Around *{word}*" + "".join(f" · {answer_text(label, run, row, a)}" for a in answers),
            f"Its {count} nearest words of each language, by {similarity_text(run, 'cosine')}; "
            f"drawn and true distances have a rank correlation of {around.fidelity(points):.2f}.",
            selects_word(task),
            area=area,
        )
    with right:
        heading(
            "What the map distorts",
            f"Of its {count} nearest {plain(view.languages[1])} words, {around.kept(count)} are "
            f"among the {count} nearest on the whole map, a {projection.name}. The rank is "
            f"{label}'s own.",
        )
        table(neighbour_table(task, around, candidates, view.languages), "neighbours", rows=8)


def neighbour_table(
    task: Task, around: Surroundings, candidates: Indices | None, languages: tuple[str, str]
) -> pd.DataFrame:
    """The answer, the other targets, and then the sources. `candidates` give the ranks."""
    split = len(around.rows)
    ranks = around.columns[:0] if candidates is None else ranks_of(around.columns, candidates)
    columns = {
        "Word": spelled(task.source, around.rows) + spelled(task.target, around.columns),
        "Rank": pd.Series(map(rank_text, ranks), range(split, split + len(ranks)), object),
        "Cosine": rounded(around.cosines),
        "By cosine": around.places,
        "On map": around.picture_places,
        "Language": np.repeat(languages, [split, len(around.columns)]),
    }
    frame = pd.DataFrame(columns, range(len(around.cosines)))
    targets = frame[split:].sort_values("Rank", key=lambda rank: rank != "1", kind="stable")
    return pd.concat([targets, frame[1:split]])
