"""What every layer shares: array types, errors, notes, progress and parallel loops."""
