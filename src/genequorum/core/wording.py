"""Numbers in sentences."""


def percent(share: float) -> str:
    """A setting such as 0.995, exactly: rounding would make it 100%."""
    return f"{share * 100:.6g}%"


def count_of(count: int, plural: str) -> str:
    return f"{count:,} {plural.removesuffix('s') if count == 1 else plural}"
