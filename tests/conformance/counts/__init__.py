"""Sets the executor's counts of partitions against real engines, before and after each remedy for a scan."""
