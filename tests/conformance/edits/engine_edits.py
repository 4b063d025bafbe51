"""Wherever `verify` says `same`, PostgreSQL must end alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from .pair import Pair
from .program import Program
from .replay import Ending, Run, replay

# How many of the other pairs are run too, to show that the databases can tell scripts apart.
CONTROLS = 15
# The least share of the pairs that must be `same`, for the check to mean something.
LEAST_SAME = 0.05


def endings_of(psql: Sequence[str], pair: Pair) -> list[Ending]:
    sides = (pair.before, pair.after)
    return replay(psql, [Run(pair.definitions + rows, side) for rows in pair.databases for side in sides])


def difference(pair: Pair, endings: list[Ending]) -> str | None:
    for rows, before, after in zip(pair.databases, endings[0::2], endings[1::2]):
        if before != after:
            ours, theirs = Counter(before.tables), Counter(after.tables)
            return (
                f"{rows}\n-- before {'fails and ' * before.failed}alone leaves {list(ours - theirs)[:2]}\n"
                f"-- after {'fails and ' * after.failed}alone leaves {list(theirs - ours)[:2]}\n"
            )
    return None


def check_pairs(name: str, program: Program, psql: Sequence[str], pairs: Sequence[Pair]) -> bool:
    verdicts: Counter[str] = Counter()
    controls: list[bool] = []
    wrong = 0
    for pair in pairs:
        verdict = program.verify("postgres", pair.script(pair.before), pair.script(pair.after))
        endings = endings_of(psql, pair) if verdict == "same" or len(controls) < CONTROLS else []
        # The grammar is wider than PostgreSQL's, so an edit may take away a word that PostgreSQL needs.
        if any(ending.is_unread for ending in endings):
            verdict, endings = "with a syntax error", []
        verdicts[verdict] += 1
        found = difference(pair, endings)
        if endings and verdict != "same":
            controls.append(found is not None)
        elif found:
            wrong += 1
            before, after = ("; ".join(side) for side in (pair.before, pair.after))
            print(f"-- `same` is wrong\n{pair.definitions}-- before\n{before};\n-- after\n{after};\n-- on\n{found}")
    counts = ", ".join(
        f"{verdicts[verdict]} {verdict}" for verdict in ("with a syntax error", "different", "unknown", "same")
    )
    print(f"{name}: {len(pairs)} pairs; {counts}, of which {wrong} wrong")
    print(f"{name}: PostgreSQL tells apart {sum(controls)} of the first {len(controls)} others", flush=True)
    is_enough = verdicts["same"] >= LEAST_SAME * len(pairs) > 0 and any(controls)
    if not is_enough:
        print("-- too few pairs were judged")
    return is_enough and not wrong
