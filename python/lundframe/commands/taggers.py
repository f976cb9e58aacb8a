"""`lundframe train` and `lundframe evaluate`."""

from __future__ import annotations

from typing import Any


def add_to(commands: Any) -> None:
    pass
