"""Sentences, the page and the output folder. Computes no statistics."""
