"""`bli app` on loopback, treating every browser as a visitor from another machine.

With BLI_JOB_LOG set, each job that a worker computes adds a line to that file.
"""

import logging
import os
import sys

from bli_app.cli import main
from bli_app.server import visitors

if __name__ == "__main__":
    # The launcher keeps the real test, so the server accepts no other host.
    from bli_app.server import launch  # noqa: F401

    visitors.is_loopback = lambda host: False
    if path := os.environ.get("BLI_JOB_LOG"):
        log = logging.getLogger("bli_app.server.jobs")
        log.setLevel(logging.INFO)
        log.addHandler(logging.FileHandler(path))
    sys.exit(main(["app", "--host", "127.0.0.1", "--port", sys.argv[1]]))
