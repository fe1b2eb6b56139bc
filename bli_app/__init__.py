"""The browser app and the `bli` command."""
