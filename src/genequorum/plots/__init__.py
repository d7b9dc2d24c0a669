"""Arrays and tables to matplotlib axes."""
