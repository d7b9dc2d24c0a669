"""How many genes: fits, criteria, search, averaging, validation, the saved model."""
