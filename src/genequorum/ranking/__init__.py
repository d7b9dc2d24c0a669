"""The ranked gene table and top lists."""
