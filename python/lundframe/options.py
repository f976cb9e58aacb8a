"""Option files: Python that builds one value, `job`."""

from __future__ import annotations

import runpy
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from lundframe import installation
from lundframe.errors import ConfigurationError, LundframeError, suggestion

if TYPE_CHECKING:
    from lundframe.job import Job


def find(name: str) -> Path:
    """The file of that name. Failing that, `options/NAME.py` and a bare `NAME` mean a shipped one."""
    if name.endswith(".root"):
        raise ConfigurationError(f"the option file is {name}, but must be Python; name ROOT files with --input")
    if Path(name).is_file():
        return Path(name)
    shipped = {f"options/{path.name}": path for path in installation.OPTIONS.glob("*.py")}
    if path := shipped.get(name) or shipped.get(f"options/{name}.py"):
        return path
    known = [*shipped, *map(str, Path(name).parent.glob("*.py"))]
    raise ConfigurationError(f"the option file {name} does not exist{suggestion(name, known)}")


def load(path: Path) -> Job:
    from lundframe.chain.declarations import Declarations
    from lundframe.job import Job

    declarations = Declarations()
    folder = str(path.resolve().parent)
    sys.path.insert(0, folder)  # as for a script, so that option files can share code
    try:
        with declarations.recorded():
            job = runpy.run_path(str(path), run_name="__lundframe_options__").get("job")
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        place = f"{path}, line {lines[-1]}" if lines else str(path)
        if isinstance(error, LundframeError):
            raise type(error)(f"{place}: {error}") from None
        raise ConfigurationError(f"{place}: {_as_python_says(error)}") from None
    finally:
        sys.path.remove(folder)
    if not isinstance(job, Job):
        raise ConfigurationError(f"{path} must set `job` to a lundframe.Job")
    job.declarations = declarations
    return job


def _as_python_says(error: Exception) -> str:
    """Only a traceback's last line has Python's guess at a misspelt name. A syntax error's lacks its place."""
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error}"
    return " ".join("".join(traceback.TracebackException.from_exception(error).format_exception_only()).split())


def apply_settings(job: Job, settings: Iterable[str]) -> None:
    """Each setting is `Name.property=value`."""
    components = {component.name: component for component in job.components()}
    for setting in settings:
        target, equals, text = setting.partition("=")
        name, dot, key = target.strip().partition(".")
        if not (equals and dot):
            raise ConfigurationError(f"--set {setting}: write it as Name.property=value")
        if name not in components:
            raise ConfigurationError(f'--set {setting}: the chain has no "{name}"{suggestion(name, components)}')
        components[name].set_from_text(key, text)
