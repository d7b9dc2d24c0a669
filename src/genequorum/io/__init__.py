"""File to labelled table. Knows no statistics."""
