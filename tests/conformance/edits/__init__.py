"""Edits one of two equal scripts, and looks for a `same` from `verify` that is wrong."""
