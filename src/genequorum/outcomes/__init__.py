"""One module per kind of outcome, on bare arrays, behind one interface."""
