"""Two small languages and their word list as a person would bring them, and the Data page."""

import gzip
import io

from driver import settle, widget
from planted import planted_languages

from bli_core.inputs.exports import write_word2vec

ODD_WORDS = ("<b>", "![x](http://example.invalid/y)", "=1+1", ":red[a]")


def vector_text(vectors):
    odd = {f"{vectors.name}{number}": word for number, word in enumerate(ODD_WORDS)}
    file = io.BytesIO()
    write_word2vec([odd.get(word, word) for word in vectors.words], vectors.matrix, file)
    return file.getvalue()


def own_files(pairs=25):
    """The bytes of a source file, a gzipped target file and a list of the first `pairs` pairs."""
    source, target, dictionary = planted_languages(dimension=8)
    rows = [*((word, word) for word in ODD_WORDS), *dictionary.pairs[len(ODD_WORDS) : pairs]]
    listed = "".join(f"{left}\t{right}\n" for left, right in rows)
    return vector_text(source), gzip.compress(vector_text(target)), listed.encode()


def upload(page, key, name, content):
    field = widget(page, key).locator("input[type=file]")
    element = field.element_handle()
    field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
    # The field is replaced once the server has taken the file.
    page.wait_for_function("field => !field.isConnected", arg=element)
    settle(page)


def press(page, key):
    widget(page, key).get_by_role("button").first.click()
    settle(page)


def take_from(page, slot, origin):
    widget(page, f"new-{slot}-how").get_by_text(origin).click()
    settle(page)


def type_pairs(page, slot, text):
    take_from(page, slot, "Type")
    field = widget(page, f"new-{slot}-text").locator("textarea")
    field.fill(text)
    field.blur()
    settle(page)


def tick(page, row):
    """Click the box of a row in the list of saved runs, which is drawn on a canvas."""
    grid = widget(page, "saved-runs").locator("canvas").first
    box = grid.bounding_box()
    page.mouse.click(box["x"] + 16, box["y"] + 33 * (row + 1.5), delay=50)
    page.wait_for_timeout(300)  # The grid waits a moment for more clicks.
    settle(page)
