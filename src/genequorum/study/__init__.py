"""The one validated, immutable input, and the notes on what was done to it."""
