"""The exception for invalid user input, which the command line prints without a traceback."""


class InputError(ValueError):
    """The data, a parameter or an argument is invalid."""


class SizeLimitError(InputError):
    """The input has too many rows or cells, so a sample of its rows would be accepted."""
