"""What was changed, dropped or found doubtful in a user's data."""

import logging
from dataclasses import dataclass

logger = logging.getLogger("genequorum")


@dataclass(frozen=True)
class Note:
    """A sentence for stderr and the report. A warning casts doubt on the results."""

    text: str
    warning: bool = False

    def __str__(self) -> str:
        return f"{'Warning' if self.warning else 'Note'}: {self.text}"

    def announce(self) -> None:
        # WARNING is the lowest level that reaches stderr where logging is not configured.
        logger.warning("%s", self)
