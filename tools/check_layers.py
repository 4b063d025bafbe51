"""Checks that includes point only to earlier layers, and that each layer keeps to itself what it should."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
ANTLR = re.compile(r"antlr4|\bSqlParser\b")
ENUMERATOR = re.compile(r"\bDialect::[A-Z]|using enum (\w+::)*Dialect\b")
MERGE_SYNTAX = re.compile(r"(\.|->)syntax\b|\bast::Merge")
# The executor must be able to refute the analysis, so it shares none of its reasoning.
BARRED = {"engine": "analysis", "verify": "analysis"}
WORD_READERS = {"syntax/outline/cursor.hpp", "syntax/outline/classify.hpp"}


def layer_order() -> list[str]:
    listed = re.search(r"mergelint_layers\(([^)]*)\)", (ROOT / "CMakeLists.txt").read_text())
    assert listed, "CMakeLists.txt lists no layers"
    return listed[1].split()


def include_fault(header: str, layer: str, layers: list[str]) -> str | None:
    target = header.split("/")[0]
    if ".." in header:
        return "includes are written from src/, without '..'"
    if BARRED.get(layer) == target:
        return f"{layer}/ never includes {target}/"
    if target in layers and layers.index(target) > layers.index(layer):
        return f"{layer}/ includes the later layer {target}/"
    if layer != "syntax" and header in WORD_READERS:
        return "only syntax/ reads statements word by word; put what you need in the tree or the outline"
    included = ROOT / "src" / header
    if target == "syntax" != layer and included.is_file() and ANTLR.search(included.read_text()):
        return f"{header} brings ANTLR out of syntax/"
    return None


def line_faults(line: str, layer: str, layers: list[str]) -> Iterator[str]:
    code = line.split("//")[0]
    if (include := INCLUDE.match(code)) and (fault := include_fault(include[1], layer, layers)):
        yield fault
    if layer != "syntax" and ANTLR.search(code):
        yield "ANTLR stays in syntax/"
    if layer != "dialect" and ENUMERATOR.search(code):
        yield "only dialect/ names a dialect; ask one of its tables for the fact"
    if layer in ("rules", "analysis") and MERGE_SYNTAX.search(code):
        yield "rules and analyses read the plan, not a MERGE's syntax; add a field there, or an edit to lint/"


def faults() -> Iterator[str]:
    layers = layer_order()
    for path in sorted([*ROOT.glob("src/**/*.[ch]pp"), *ROOT.glob("rules/**/*.[ch]pp")]):
        name = path.relative_to(ROOT)
        layer = name.parts[1] if name.parts[0] == "src" else "rules"
        if layer not in layers:
            yield f"{name}: {layer} is not among the layers of CMakeLists.txt"
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            for fault in line_faults(line, layer, layers):
                yield f"{name}:{number}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
