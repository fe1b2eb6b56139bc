"""The larger parts of pages, a tab or a chapter each."""
