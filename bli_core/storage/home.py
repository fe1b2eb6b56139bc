"""The per-user folder of caches and saved work."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """`BLI_HOME`, or the platform's folder for application data."""
    chosen = os.environ.get("BLI_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("bli-explorer", appauthor=False)
