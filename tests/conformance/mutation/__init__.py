"""Measures `mergelint verify` on small changes to MERGEs, against a random search on PostgreSQL."""
