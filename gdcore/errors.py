"""The one error that gdcore raises for bad input."""


class InputError(ValueError):
    """Input that cannot be used. The message, in plain text, names the fault and the remedy."""
