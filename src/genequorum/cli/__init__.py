"""Arguments in, library call, output."""
