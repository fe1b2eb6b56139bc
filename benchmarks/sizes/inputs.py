"""What the rows of one size share. It is made when first needed, and is not timed."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

from playwright.sync_api import Page, sync_playwright

from bli_core import Run, load_task, run_method
from bli_core.evaluation.task import Task
from bli_core.storage.saved_runs import SavedRuns

driver = import_module("tests.browser.driver")

# A row prepares its work, and returns what is to be timed.
Row: TypeAlias = Callable[["Inputs"], Callable[[], object]]


@dataclass
class Inputs:
    source: str
    target: str
    dictionary: str
    words: int
    home: Path
    stack: ExitStack

    @cached_property
    def task(self) -> Task:
        return load_task(
            self.source,
            self.target,
            seeds=None,
            dictionary=self.dictionary,
            protocol="open",
            vocabulary=self.words,
        )

    @cached_property
    def runs(self) -> list[Run]:
        """One with steps, and one with rounds."""
        return [run_method(self.task, method) for method in ("goat", "tempered")]

    @cached_property
    def saved_ids(self) -> list[str]:
        for run in self.runs:
            SavedRuns().save(run)
        return [run.id for run in self.runs]

    @cached_property
    def app(self) -> tuple[Page, str]:
        """A browser on a running server, and the server's address."""
        url, _ = self.stack.enter_context(driver.server(self.home))
        browser = driver.launch(self.stack.enter_context(sync_playwright()))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        driver.visit(page, url)
        return page, url
