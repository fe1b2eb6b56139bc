"""The errors that every interface shows as one plain message."""


class InputError(ValueError):
    """A file or a setting cannot be used. The message names the cause and the remedy."""
