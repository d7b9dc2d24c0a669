"""The error that a user can mend."""

from collections.abc import Iterable


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""


def name_some(items: Iterable[object], most: int = 5) -> str:
    """Quote the first few items for a message: ``'a', 'b' and 7 more``."""
    names = [repr(str(item)) for item in items]
    shown = ", ".join(names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
