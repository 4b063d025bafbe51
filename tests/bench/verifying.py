"""Counts the cases that `verify` tries in a second."""

from __future__ import annotations

import statistics

from .checking import DIALECT, write
from .statements import Writer
from .timing import Bench, BenchError, print_row, run_once

CASES = 10_000


def cases_a_second(bench: Bench) -> None:
    writer = Writer(seed=4)
    rates = []
    for number in range(bench.rounds):
        table = writer.table()
        shape = [None, writer.grouped, writer.ranked][number % 3]
        merge = writer.merge(table, shape(table, table.keys) if shape else f"staging.{table.name}")
        before = write("verify/before.sql", table.ddl("mart") + table.ddl("staging") + merge)
        # A proof or one plan ends the search early. So one side has a transaction, and a needless test in ON.
        head, on, rest = merge.rpartition("\nON ")
        after = write("verify/after.sql", f"BEGIN;\n{head}{on}{rest.split()[0]} IS NOT NULL AND {rest}COMMIT;")
        arguments = ["verify", before, after, *DIALECT, "--cases", str(CASES)]
        report = bench.report_of(*arguments)
        if report["verdict"] == "different" or report["cases"] < CASES:
            raise BenchError(f"verify ended early on\n{merge}{report}")
        rates.append(report["cases"] / run_once([bench.mergelint, *arguments]).cpu * 1000)
    median = statistics.median(rates)
    measured = f"median {median:,.0f} cases a second of CPU, from {min(rates):,.0f} to {max(rates):,.0f}"
    print_row("verify", measured, "50,000", median >= 50_000)
