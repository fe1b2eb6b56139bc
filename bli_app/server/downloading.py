"""Downloading the papers' data into a workspace, in a worker that Cancel can stop."""

import secrets
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import gettempdir

from bli_app.server.jobs import Job
from bli_app.server.worker import Worker
from bli_core.downloading import download_dictionary, download_vectors
from bli_core.errors import InputError
from bli_core.inputs import downloads
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.inputs.vector_files import read_vectors
from bli_core.progress import Progress
from bli_core.storage.workspace import Workspace

# A worker of its own, so that a slow network holds up no run.
DOWNLOADS = Worker()
_SHARE_OF_TRANSFER = 0.9


def language_stem(code: str, corpus: str) -> str:
    """What downloaded vectors are called, such as `wiki.de`."""
    return downloads.vectors_offer(code, corpus, 1).file_name.removesuffix(".vec")


def best_match(workspace: Workspace, code: str) -> str | None:
    """The language in the workspace that most likely goes with a MUSE code."""
    names = [*(language_stem(code, corpus) for corpus in downloads.CORPORA), code]
    return next((name for name in names if name in workspace.languages()), None)


def submit_language(workspace: Workspace, visitor: str, code: str, corpus: str, words: int) -> Job:
    """The job's result is the name under which the language was added."""
    offer = downloads.vectors_offer(code, corpus, words)
    return _submit(workspace, visitor, offer, _add_language, code, corpus, words)


def submit_dictionary(
    workspace: Workspace,
    visitor: str,
    codes: tuple[str, str],
    split: str,
    languages: tuple[str, str],
) -> Job:
    """The job's result is the name of the dictionary, which joins `languages` in the workspace."""
    offer = downloads.dictionary_offer(*codes, split)
    return _submit(workspace, visitor, offer, _add_dictionary, codes, split, languages)


def _submit(
    workspace: Workspace,
    visitor: str,
    offer: downloads.Offer,
    add: Callable[..., str],
    *choice: object,
) -> Job:
    workspace.require_local("start downloads")
    # The server deletes it, because a cancelled worker is killed and cannot.
    folder = Path(gettempdir(), f"bli-download-{secrets.token_hex(16)}")
    job = Job(
        (add.__name__, choice),
        offer.file_name,
        partial(_work, partial(add, workspace, *choice), folder / offer.file_name),
        DOWNLOADS,
        clean_up=partial(shutil.rmtree, folder, ignore_errors=True),
    )
    return job.submit(visitor)


def _work(add: Callable[[Path, Progress], str], path: Path, progress: Progress) -> str:
    try:
        path.parent.mkdir(mode=0o700)
        return add(path, progress)
    except BrokenPipeError:  # The server has stopped.
        shutil.rmtree(path.parent)
        raise
    except OSError as error:
        raise InputError(f"It could not be saved ({error.strerror}). Nothing was added.") from error


def _add_language(
    workspace: Workspace, code: str, corpus: str, words: int, path: Path, progress: Progress
) -> str:
    def transferring(share: float, message: str) -> None:
        progress(_SHARE_OF_TRANSFER * share, message)

    def reading(share: float, message: str) -> None:
        progress(_SHARE_OF_TRANSFER + (1 - _SHARE_OF_TRANSFER) * share, message)

    download_vectors(code, corpus, words, path, transferring)
    vectors = read_vectors(path, max_words=words, progress=reading)
    name = workspace.name_for_vectors(vectors, language_stem(code, corpus))
    workspace.add_language(name, vectors)
    return name


def _add_dictionary(
    workspace: Workspace,
    codes: tuple[str, str],
    split: str,
    languages: tuple[str, str],
    path: Path,
    progress: Progress,
) -> str:
    source, target = map(workspace.vectors, languages)
    download_dictionary(*codes, split, path, progress)
    return workspace.keep_dictionary(
        *languages, read_dictionary(path, source=source, target=target)
    )
