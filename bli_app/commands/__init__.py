"""One module for each `bli` command. They import numerics only when they run."""
