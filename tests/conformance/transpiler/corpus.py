"""The scripts in translations/DIALECT. Each ends in a line of `----`, with its rows or its refusal."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from .rows import Expected, read_expected

FOLDER = Path(__file__).parents[1] / "translations"


@dataclass(frozen=True)
class Script:
    name: str
    dialect: str
    sql: str
    expected: Expected


@dataclass(frozen=True)
class Untranslatable:
    name: str
    dialect: str
    sql: str
    # What the refusal must name.
    cause: str


def read_corpus() -> tuple[list[Script], list[Untranslatable]]:
    scripts, untranslatable = [], []
    for path in sorted(FOLDER.glob("*/*.sql")):
        dialect = path.parent.name
        name = f"{dialect}/{path.stem}"
        sql, ending = path.read_text(encoding="utf-8").split("\n----")
        heading, *lines = ending.splitlines()
        if heading.startswith(" refused: "):
            untranslatable.append(Untranslatable(name, dialect, f"{sql}\n", heading.removeprefix(" refused: ")))
        elif heading in ("", " in order") and lines:
            expected = read_expected([line.removeprefix("-- ") for line in lines], ordered=bool(heading))
            scripts.append(Script(name, dialect, f"{sql}\n", expected))
        else:
            raise ValueError(f"{path}: ends in neither rows nor a refusal")
    return scripts, untranslatable
