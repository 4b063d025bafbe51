"""Runs seeded random scripts on real engines and on the reference executor, and compares rows and errors."""
