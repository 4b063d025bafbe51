"""Sets `mergelint transpile` against real engines."""
