"""Which words went wrong, in what way, and for which methods."""

from bli_app.sections.errors.agreement import draw_agreement
from bli_app.sections.errors.error_lists import draw_frequency, draw_kinds
from bli_app.sections.errors.word_card import draw_word_card
from bli_app.ui import session
from bli_app.ui.run_facts import page_title
from bli_app.ui.widgets import sections

SECTIONS = {
    "Kinds": draw_kinds,
    "One word": draw_word_card,
    "Frequency": draw_frequency,
    "Agreement": draw_agreement,
}

view = session.view()
page_title("Errors", view)
SECTIONS[sections(list(SECTIONS), "errors")](view)
