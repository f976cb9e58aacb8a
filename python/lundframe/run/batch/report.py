"""The JSON file in which a job on a node says how it went."""

from __future__ import annotations

import json
import platform
import resource
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lundframe import __version__
from lundframe.errors import LundframeError
from lundframe.files import formats, output
from lundframe.run.summary import Summary

FORMAT_VERSION = 1

Report = dict[str, Any]


@contextmanager
def written(path: Path) -> Iterator[Report]:
    """The block adds to the report, which is written however the block ends."""
    report: Report = {"format_version": FORMAT_VERSION, "lundframe": __version__, "host": platform.node()}
    start = time.perf_counter()
    path.unlink(missing_ok=True)  # so that a job that is killed leaves none
    try:
        yield report
        report.update(exit_status=0, error=None)
    except LundframeError as error:
        report.update(exit_status=error.exit_status, error=str(error))
        raise
    except SystemExit as stop:
        report.update(exit_status=stop.code, error="it was told to stop, as at a limit of time or memory")
        raise
    except BaseException as error:
        report.update(exit_status=1, error=repr(error))
        raise
    finally:
        usages = [resource.getrusage(whose) for whose in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
        report["wall_seconds"] = round(time.perf_counter() - start, 2)
        report["cpu_seconds"] = round(sum(usage.ru_utime + usage.ru_stime for usage in usages), 2)
        report["peak_megabytes"] = max(usage.ru_maxrss for usage in usages) // 1024
        with output.completed(path) as partial:
            partial.write_text(json.dumps(report, indent=1) + "\n")


def of_success(summary: Summary) -> Report:
    path = summary.output
    return {
        "output": {"name": path.name, "bytes": path.stat().st_size, "adler32": adler32(path)},
        "counts": dict(summary.counts),
        "loop_seconds": round(summary.loop_seconds, 2),
    }


def adler32(path: Path) -> str:
    """The checksum that the grid's catalogues keep."""
    value = zlib.adler32(b"")
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            value = zlib.adler32(block, value)
    return f"{value:08x}"


def read(path: Path, newest: int = FORMAT_VERSION) -> dict[str, Any]:
    """A JSON file with a format version. Raises an OSError or a ValueError if it is absent or damaged."""
    values = json.loads(path.read_bytes())
    if not isinstance(values, dict) or not isinstance(version := values.get("format_version"), int):
        raise ValueError("it has no format version")
    formats.require_readable_version(version, path, newest=newest)
    return values
