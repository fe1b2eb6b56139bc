"""Saying why something could not be saved."""

from bli_core.storage.workspace import Workspace


def write_failure(error: OSError, workspace: Workspace) -> str:
    """The local owner is told the path. A visitor learns nothing of the server's folders."""
    named = error.filename and not workspace.is_visitors
    place = error.filename if named else "BLI_HOME or the temporary folder"
    return f"Could not write to {place} ({error.strerror})."
