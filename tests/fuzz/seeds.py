"""Writes a fuzz target's first inputs and its dictionary, out of the project's own tests."""

from __future__ import annotations

import hashlib
import re
import shutil
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LONGEST = 4094
LITERAL = r'R"(?P<tag>\w*)\((?P<raw>.*?)\)(?P=tag)"|(?P<plain>(?:"(?:[^"\\\n]|\\.)*"\s*)+)'
# What marks a text as one of the files of targets/metadata.cpp, in their order.
METADATA = [
    r"(?i)^[^{\[]*name.*[,;\t]",
    r"(?i)^\s*[{\[].*(name|cluster)",
    r"(?m)^(dialect|exclude|declarations|schema|\[+\w+\]+)( =|$)",
    r'"baseline"',
    r"(?m)^(name|vars|models):",
    r"(?m)^(models|sources|version):",
    r"config\(|ref\(",
    r'"nodes"',
    r"outputs:",
]
# The sources whose short strings are the words that a target's readers look for.
READERS = {
    "templates": "src/syntax/jinja/*.cpp",
    "metadata": "src/project/**/*.cpp",
    "data": "src/engine/load/*.cpp",
    "parser": "src/syntax/**/*.cpp",
}


def read(*patterns: str) -> Iterator[str]:
    for pattern in patterns:
        for path in sorted(ROOT.glob(pattern)):
            yield path.read_text(encoding="utf-8", errors="replace")


def literals(*patterns: str) -> Iterator[str]:
    for source in read(*patterns):
        for found in re.finditer(LITERAL, source, re.DOTALL):
            plain = "".join(re.findall(r'"((?:[^"\\\n]|\\.)*)"', found["plain"] or ""))
            yield found["raw"] or plain.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t").replace(
                '\\"', '"'
            )


def scripts(*patterns: str) -> Iterator[str]:
    for text in read(*patterns):
        for case in re.split(r"(?m)^-- case:.*\n", text):
            yield from [case] if len(case) <= LONGEST else case.split("\n\n")


@cache
def dialects() -> list[str]:
    listed = re.search(r"enum class Dialect[^{]*\{([^}]*)", next(read("src/dialect/dialect.hpp")))
    assert listed, "dialect.hpp lists no dialects"
    return re.findall(r"\w+", listed[1].lower().replace("sqlserver", "tsql"))


def dialect_of(text: str) -> int:
    """The index of the dialect that a comment names, or else of the default."""
    stated = re.search(r"dialect:? (\w+)", text)
    return dialects().index(stated[1]) if stated and stated[1] in dialects() else 0


def texts_for(target: str) -> Iterator[tuple[int, str]]:
    """Each with the byte that the target uses as it likes."""
    tests = [text for text in literals("tests/*/*.cpp") if len(text) > 12]
    if target == "metadata":
        texts = tests + list(read("fixtures/**/*.yml", "fixtures/**/*.toml", "fixtures/dbt/**/*.sql"))
        yield from ((index, text) for index, mark in enumerate(METADATA) for text in texts if re.search(mark, text))
    elif target == "data":
        texts = [text for text in literals("tests/*/csv_test.cpp", "tests/*/data_files.cpp") if "\n" in text]
        yield from ((typed, text) for text in texts for typed in (0, 1))
    elif target == "templates":
        texts = tests + list(scripts("rules/**/*.sql", "fixtures/**/*.sql"))
        yield from ((0, text) for text in texts if re.search(r"\{[{%#]", text))
    elif target == "parser":
        trees = [line for text in read("tests/syntax/trees/*.txt") for line in text.splitlines() if line[:1].strip()]
        yield from enumerate([*trees, *literals("tests/syntax/*.cpp"), *scripts("rules/**/*.sql", "tests/**/*.sql")])
    elif target == "fix":
        for index, page in enumerate(sorted(ROOT.glob("rules/*/rule.md"), key=str)):
            cases = scripts(f"rules/{page.parent.name}/**/*.sql")
            yield from ((index, text) for text in cases if re.search(r"-- fixed:|-- expect:", text))
    else:
        for name in dialects():
            cases = scripts(f"tests/conformance/translations/{name}/*.sql")
            yield from enumerate(f"-- dialect {name}\n{text}" for text in cases)


def words_for(target: str) -> set[str]:
    words = set(literals(READERS.get(target, "src/dialect/function_names.cpp")))
    if target not in ("metadata", "data"):
        words.update(f" {word} " for word in re.findall(r"'([^'\s]+)'", next(read("grammar/Sql.g4"))))
    return {word for word in words if re.fullmatch(r"[ !#-\[\]-~]{2,30}", word)}


def main(target: str, folder: Path) -> None:
    shutil.rmtree(folder / "seeds", ignore_errors=True)
    (folder / "seeds").mkdir(parents=True)
    for choice, text in texts_for(target):
        seed = bytes([dialect_of(text), choice % 256]) + text.encode()[:LONGEST]
        (folder / "seeds" / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in sorted(words_for(target))))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
