"""The published experiments, run on the same code that users get."""
