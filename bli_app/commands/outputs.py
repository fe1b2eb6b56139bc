"""Reserving the file that a command will write."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from bli_core.errors import InputError


@contextmanager
def reserved(out: Path, force: bool, inputs: Iterable[Path] = ()) -> Iterator[None]:
    """Keep other commands from `out`, and find what would stop the writing before any work."""
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give the name of a file in it.")
    if not out.parent.is_dir():
        raise InputError(f"Cannot write in the folder {out.parent}, which does not exist.")
    # By digest, since the name itself may be as long as a name can be.
    lock = out.with_name(f".{sha256(bytes(Path(out.name))).hexdigest()[:16]}.lock")
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(lock, blocking=False))
        except Timeout as error:
            raise InputError(f"Another command is writing {out}. Choose another name.") from error
        except OSError as error:
            reason = f"Cannot write in the folder {out.parent} ({error.strerror})."
            raise InputError(reason) from error
        stack.callback(_remove, lock)
        if out.exists() and any(each.exists() and out.samefile(each) for each in inputs):
            raise InputError(f"{out} is one of the inputs. Choose another name.")
        if out.exists() and not force:
            raise InputError(f"{out} exists. Choose another name, or add --force to replace it.")
        yield


def _remove(lock: Path) -> None:
    # Windows refuses while the lock is held, and there filelock removes it itself.
    with suppress(OSError):
        lock.unlink()
