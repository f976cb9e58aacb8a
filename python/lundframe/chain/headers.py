"""Finds the headers of algorithms, and the names and comments of their classes, without starting ROOT."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from lundframe.installation import INCLUDE

#: This is included before a user's header, so that it needs no includes of its own for the project's types.
PRELUDE = INCLUDE / "lundframe" / "lundframe.h"


def _declaration(class_name: str, text: str) -> re.Match[str] | None:
    pattern = rf"((?:^[ \t]*///.*\n)*)^[ \t]*(?:class|struct)\s+{re.escape(class_name)}\b(?!\s*;)"
    return re.search(pattern, text, re.MULTILINE)


def source(header: Path) -> str:
    return header.read_text(encoding="utf-8-sig", errors="replace")


@cache
def builtin_headers() -> dict[str, Path]:
    """Each header of that folder is one algorithm, and has its name."""
    return {header.stem: header for header in sorted((INCLUDE / "lundframe" / "algorithms").glob("*.h"))}


def summary(class_name: str, text: str) -> str:
    """The `///` comment above the class in a header's text."""
    found = _declaration(class_name, text)
    return " ".join(found[1].replace("///", "").split()) if found else ""


def qualified_names(class_name: str, header: Path) -> list[str]:
    """The names that the class may have, given the namespaces that open above it."""
    found = _declaration(class_name, source(header))
    spaces = re.findall(r"^\s*namespace\s+([\w:]+)\s*\{", source(header)[: found.start() if found else 0], re.MULTILINE)
    scopes = ["::".join(spaces), *reversed(spaces)] if spaces else []
    return [*(f"{scope}::{class_name}" for scope in scopes), class_name]
