"""Computing a sweep's cells in a queue's worker, so that a crash costs one cell."""

from functools import partial

from bli_app.server.jobs import Job, JobQueue
from bli_core.progress import Progress
from bli_core.sweeps.cells import compute
from bli_core.sweeps.rows import FAILED
from bli_core.sweeps.runners import Results, Work

POLL_SECONDS = 0.1


def through_queue(queue: JobQueue, watcher: str, work: Work, progress: Progress) -> Results:
    """One cell is queued at a time, so that other people's runs wait for one cell at most."""
    for material, cell in work:
        # With the rows' labels, since equal keys can stand for different repeats of two grids.
        key = ("cell", repr(cell.rows))
        job = Job(key, cell.label, partial(compute, material, cell))
        job = queue.submit(job, watcher, lambda rows: None)
        try:
            while not job.finished.is_set():
                ahead = queue.ahead_of(job)
                progress(
                    job.share, f"{cell.label} (queued behind {ahead})" if ahead else cell.label
                )
                job.finished.wait(POLL_SECONDS)
        finally:
            queue.cancel(job, watcher)
        yield job.result if job.error is None else cell.ended(FAILED, job.error)
