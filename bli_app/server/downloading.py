"""Downloading the papers' data into a workspace, in a worker that Cancel can stop."""

import secrets
import shutil
from functools import partial
from pathlib import Path
from tempfile import gettempdir

from bli_app.server.jobs import Job
from bli_app.server.worker import Worker
from bli_core.downloading import download
from bli_core.errors import InputError
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.inputs.downloads import CORPORA, Offer, vectors_offer
from bli_core.inputs.vector_files import read_vectors
from bli_core.progress import Progress, part
from bli_core.storage.workspace import Workspace

# A worker of its own, so that a slow network holds up no run.
DOWNLOADS = Worker()
_SHARE_OF_TRANSFER = 0.9


def best_match(workspace: Workspace, code: str) -> str | None:
    """The language in the workspace that most likely goes with a MUSE code."""
    names = [*(_language_name(vectors_offer(code, corpus, 1)) for corpus in CORPORA), code]
    return next((name for name in names if name in workspace.languages()), None)


def submit_download(workspace: Workspace, offer: Offer, *languages: str) -> Job:
    """The job's result is the name of what it added. A dictionary joins two `languages`."""
    workspace.require_local("start downloads")
    # The server deletes it, because a cancelled worker is killed and cannot.
    folder = Path(gettempdir(), f"bli-download-{secrets.token_hex(16)}")
    work = partial(_add, workspace, offer, languages, folder / offer.file_name)
    clean_up = partial(shutil.rmtree, folder, ignore_errors=True)
    job = Job((offer, languages), offer.file_name, work, DOWNLOADS, clean_up=clean_up)
    return job.submit(workspace.owner)


def _add(
    workspace: Workspace, offer: Offer, languages: tuple[str, ...], path: Path, progress: Progress
) -> str:
    try:
        path.parent.mkdir(mode=0o700)
        if offer.words:
            return _add_language(workspace, offer, path, progress)
        source, target = map(workspace.vectors, languages)
        download(offer, path, progress)
        dictionary = read_dictionary(path, source=source, target=target)
        return workspace.keep_dictionary(languages[0], languages[1], dictionary)
    except BrokenPipeError:  # The server has stopped.
        shutil.rmtree(path.parent)
        raise
    except OSError as error:
        raise InputError(f"It could not be saved ({error.strerror}). Nothing was added.") from error


def _add_language(workspace: Workspace, offer: Offer, path: Path, progress: Progress) -> str:
    download(offer, path, part(progress, 0, _SHARE_OF_TRANSFER))
    reading = part(progress, _SHARE_OF_TRANSFER, 1)
    vectors = read_vectors(path, max_words=offer.words, progress=reading)
    name = workspace.name_for_vectors(vectors, _language_name(offer))
    workspace.add_language(name, vectors)
    return name


def _language_name(offer: Offer) -> str:
    """What downloaded vectors are called, such as `wiki.de`."""
    return offer.file_name.removesuffix(".vec")
