"""A bar on a terminal, and a plain line now and then in a log."""

from __future__ import annotations

import sys
import time
from datetime import timedelta

_LOG_INTERVAL = 10.0
_BAR_WIDTH = 30


class Progress:
    def __init__(self, total: int, unit: str, done: int = 0) -> None:
        self._total, self._unit, self._initial = total, unit, done
        self._start = self._logged = time.monotonic()
        self._on_terminal = sys.stderr.isatty()

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._on_terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def update(self, done: int) -> None:
        now = time.monotonic()
        share = min(done / max(self._total, 1), 1)
        line = f"{share:4.0%}  {done:,} of {self._total:,} {self._unit}"
        if done > self._initial:
            left = (now - self._start) * max(self._total - done, 0) / (done - self._initial)
            line += f", {timedelta(seconds=round(left))} left"
        if self._on_terminal:
            print(f"\r\x1b[K[{'#' * int(share * _BAR_WIDTH):{_BAR_WIDTH}}] {line}", end="", file=sys.stderr, flush=True)
        elif now - self._logged >= _LOG_INTERVAL:
            self._logged = now
            print(line.strip(), file=sys.stderr, flush=True)
