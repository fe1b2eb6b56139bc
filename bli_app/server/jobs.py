"""The one job runner. A job belongs to those who wait for it, and outlasts their browsers.

Each job has a thread, which waits for its turn at the job's worker and then delivers the result.
"""

import logging
import secrets
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import Any

from bli_app.server.worker import Worker, explain
from bli_core.errors import InputError
from bli_core.progress import Progress, silent

MOST_JOBS = 100
# A watcher that asks ahead of need, and so keeps no job from being cancelled.
SERVER = "server"
CANCELLED = "It was cancelled."
UNKEPT = "The result could not be kept, for a reason that the server's log describes."
_POLL_SECONDS = 0.1
_log = logging.getLogger(__name__)

OnResult = Callable[[Any], str | None]

_under_way: list["Job"] = []
_changed = threading.Condition()


@dataclass(eq=False)
class Job:
    """A call of `work(progress=...)` in `worker`, which takes its jobs in order.

    With no worker, it starts at once in the server. That is for work which only hands out other
    jobs, as a sweep does. Jobs with equal keys are one job.

    `watchers` maps each visitor who waits for it to what should be done with its result. Those
    calls are made even if the visitor has left; what one returns is kept in `remarks`.

    `known` gives the result if it has turned up since the job was made, and `clean_up` is called
    once the job has ended in any way. A person's jobs of one `group` share a progress bar.
    """

    key: Hashable
    label: str
    work: Callable[..., Any]
    worker: Worker | None
    known: Callable[[], Any | None] = lambda: None
    clean_up: Callable[[], object] = lambda: None
    group: str | None = None
    watchers: dict[str, OnResult] = field(default_factory=dict)
    share: float = 0.0
    message: str = "Starting"
    result: Any = None
    error: str | None = None
    remarks: dict[str, str] = field(default_factory=dict)
    finished: threading.Event = field(default_factory=threading.Event)
    _computing: bool = False
    _cancelled: bool = False

    def __repr__(self) -> str:
        return f"Job({self.label!r})"

    def submit(self, visitor: str, on_result: OnResult = lambda result: None) -> "Job":
        """Queue this job, or join the equal one that is there. Returns the one to watch."""
        with _changed:
            equal = (job for job in _under_way if job.key == self.key and not job._cancelled)
            if (job := next(equal, self)) not in _under_way:
                if sum(each.worker is self.worker for each in _under_way) >= MOST_JOBS:
                    raise InputError("The queue is full. Try again in a moment.")
                threading.Thread(target=self._run, daemon=True, name="bli-job").start()
                _under_way.append(self)
            job.watchers[visitor] = on_result
        return job

    def wait(self, progress: Progress = silent) -> "Job":
        """Submit this job, and return it once it has ended. A `progress` that raises cancels it."""
        job = self.submit(watcher := secrets.token_hex(8))
        try:
            while not job.finished.is_set():
                queued = f" (queued behind {ahead})" if (ahead := job.ahead) else ""
                progress(job.share, job.label + queued)
                job.finished.wait(_POLL_SECONDS)
        finally:
            job.cancel(watcher)
        return job

    def cancel(self, visitor: str) -> None:
        """Stop waiting. If nobody else waits, the job has stopped by the time this returns."""
        with _changed:
            self.watchers.pop(visitor, None)
            if self.watchers.keys() - {SERVER} or self not in _under_way:
                return
            self._cancelled = True
            if self._computing and self.worker:
                self.worker.kill()
            _changed.notify_all()
        self.finished.wait()

    @property
    def ahead(self) -> int:
        """How many jobs its worker takes before it."""
        with _changed:
            queue = [job for job in _under_way if self.worker and job.worker is self.worker]
        return queue.index(self) if self in queue else 0

    def _report(self, share: float, message: str) -> None:
        if self._cancelled:
            raise CancelledError
        self.share, self.message = share, message

    def _run(self) -> None:
        with _changed:
            _changed.wait_for(lambda: self._cancelled or not self.ahead)
            self._computing = not self._cancelled
        try:
            self.result = self._compute()
        except Exception as error:
            self.error = CANCELLED if self._cancelled else explain(error)
        self._computing = False
        # The job stays queued until its result is delivered, so that latecomers still share it.
        delivered: set[str] = set()
        while True:
            with _changed:
                waiting = {name: self.watchers[name] for name in self.watchers.keys() - delivered}
                if self.error is not None or not waiting:
                    _under_way.remove(self)
                    self.clean_up()
                    self.finished.set()
                    _changed.notify_all()
                    return
            for name, on_result in waiting.items():
                try:
                    if remark := on_result(self.result):
                        self.remarks[name] = remark
                except Exception:  # One watcher's trouble must not cost the others their result.
                    _log.exception("The result of %s could not be kept.", self.label)
                    self.remarks[name] = UNKEPT
            delivered.update(waiting)

    def _compute(self) -> Any:
        self._report(self.share, self.message)
        if (result := self.known()) is None:
            if self.worker is None:
                return self.work(progress=self._report)
            _log.info("Computing %s", self.label)
            result = self.worker.call(self.work, self._report)
        self._report(1.0, self.message)  # Nobody is left to keep a result that came too late.
        return result


def jobs_of(visitor: str) -> list[Job]:
    """What this visitor waits for, from whichever tab, in the order of asking."""
    with _changed:
        return [job for job in _under_way if visitor in job.watchers]
