"""BLI Explorer's entry point: `bli app`, or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from bli_app.server.admission import Admission
from bli_app.server.lifespan import prepare_example
from bli_app.server.visitors import VisitorCookie

PAGES = {
    "compare": "leaderboard",
    "spaces": "scatter_plot",
    "trajectories": "route",
    "asymmetry": "sync_alt",
    "errors": "troubleshoot",
    "learn": "school",
    "build": "menu_book",
    "experiments": "science",
    "data": "upload_file",
    "runs": "history",
}
# Without an icon of its own, the browser would fetch each page's from a font service.
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
    '<circle cx="11" cy="20" r="10" fill="#3A97D4"/><path d="M21 0l11 11-11 11-11-11z" '
    'fill="#E69F00"/></svg>'
)


def main() -> None:
    # Imported here, so that the server listens while the numerics are still loading.
    from bli_app.ui import sidebar, waiting

    st.set_page_config("BLI Explorer", ICON, layout="wide", initial_sidebar_state=330)
    pages = [
        st.Page(f"pages/{name}.py", title=name.title(), icon=f":material/{icon}:")
        for name, icon in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    folder = Path(sidebar.__file__).parent
    st.html(folder / "style.css")
    st.container(key="history").html(folder / "history.html", unsafe_allow_javascript=True)
    waiting.draw_other_jobs()
    # These two have sidebars of their own: neither is about the runs of one task.
    if page.url_path not in ("build", "experiments"):
        sidebar.draw_sidebar(needs_runs=page.title not in ("Data", "Runs"))
    page.run()


# Given a function, Streamlit leaves `pages/` to it, so a deep link cannot skip the sidebar.
app = st.App(
    main, lifespan=prepare_example, middleware=[Middleware(Admission), Middleware(VisitorCookie)]
)
