"""One module for each `bli` command, with `add_arguments(parser)` and `run(arguments)`."""
