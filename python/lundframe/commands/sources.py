"""How the commands that read histograms take their sources, and what their figures say of the measurement."""

from __future__ import annotations

import argparse
import glob
import os
import re
from collections.abc import Iterable, Sequence
from typing import Any

from lundframe.errors import ConfigurationError

HELP = (
    "[LABEL=]PATH[:HISTOGRAM]: a job's output or a glob of them, a folder of samples or FOLDER/PROCESS, an unfolded "
    "result, or a YODA or HEPData file"
)


def add_about(parser: Any) -> None:
    parser.add_argument("--experiment", metavar="TEXT", help="its name and any status, as 'CMS Preliminary'")
    parser.add_argument("--energy", type=float, metavar="GEV", help="the centre-of-mass energy")
    parser.add_argument("--luminosity", type=float, metavar="1/PB", help="to state (default: that of the samples)")


def about(arguments: argparse.Namespace) -> dict[str, Any]:
    return {key: getattr(arguments, key) for key in ("experiment", "energy", "luminosity")}


def share(text: str) -> float:
    """A number with a per cent sign, which is required, since 0.5 could mean 0.5% or 50%."""
    if not re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*%\s*", text):
        raise ConfigurationError(f"the uncertainty is {text}, but must be in per cent, as in 10%")
    return float(text.strip()[:-1]) / 100


def folder_of(source: str) -> str:
    """The folder of samples that a source is, or else ""."""
    from lundframe.measurement import places

    path = os.path.expanduser(places.split(source)[0])
    return path if os.path.isdir(path) else ""


def in_folder(source: str, folder: str) -> str:
    """Where the data are a folder of samples, this takes a bare name for one of its processes."""
    from lundframe.measurement import places

    path = places.split(source)[0]
    is_bare = not re.search(r"[/*?]|\.(root|txt|list|lst)$", path)
    return os.path.join(folder, source) if folder and is_bare and not os.path.isdir(path) else source


def labelled(texts: Iterable[str], folder: str = "") -> dict[str, str]:
    """The source of each label. Without one, it is called after its file's folder of sums, or else after its path."""
    from lundframe.measurement import places

    pairs = [_label_and_source(text) for text in texts]
    histograms = [places.split(source)[1] for _, source in pairs]
    found = {}
    for (label, source), histogram in zip(pairs, histograms, strict=True):
        name = re.sub(r"(?<=.)(\.[A-Za-z*]\w*)+$", "", os.path.basename(os.path.normpath(places.split(source)[0])))
        label = label or (histogram if histogram and histograms.count(histogram) == 1 < len(pairs) else name)
        if label in found:
            raise ConfigurationError(f'two sources are called "{label}"; name them, as in LABEL={source}')
        found[label] = in_folder(source, folder)
    return found


def _label_and_source(text: str) -> tuple[str, str]:
    """Both a label and a path may hold equals signs. The source is the longest end of the text that names files."""
    words = text.split("=")
    splits = [("=".join(words[:position]), "=".join(words[position:])) for position in range(len(words))]
    return next((split for split in splits if _names_files(split[1])), splits[-1])


def _names_files(source: str) -> bool:
    from lundframe.files.inputs import is_url
    from lundframe.measurement import places

    path = os.path.expanduser(places.split(source)[0])
    is_process = os.path.isdir(os.path.dirname(path))
    return is_url(source) or is_process or os.path.exists(path) or bool(glob.glob(path, recursive=True))


def with_uncertainties(texts: Sequence[str], folder: str) -> dict[str, tuple[str, float]]:
    """The source of each label, and the relative uncertainty that may follow it."""
    parts = [re.fullmatch(r"(.*?)(?:=([-+\d.e ]+%?))?", text, re.DOTALL) for text in texts]
    sizes = [share(found[2]) if found[2] else 0 for found in parts if found]
    named = labelled([found[1] for found in parts if found], folder)
    return {label: (source, size) for (label, source), size in zip(named.items(), sizes, strict=True)}


def simulation_of(folder: str, simulation: list[str], others: Sequence[str]) -> list[str]:
    """The simulation for a folder's data. Every process must have a role, so that no background is forgotten."""
    from lundframe.measurement import places

    sources = [*simulation, *others]
    used = {os.path.realpath(file) for source in sources for file, _ in places.resolve(source, simulated=True)}
    processes = places.processes_in(folder).items()
    left = [name for name, files in processes if not used.issuperset(map(os.path.realpath, files))]
    if not simulation and len(left) == 1:
        return [os.path.join(folder, left[0])]
    if left:
        raise ConfigurationError(
            f"{folder} has samples of {', '.join(left)}; give each a role, such as --simulation or --background, "
            "or name it as --ignore"
        )
    return simulation


def results_in(source: str) -> list[str]:
    """The names of all the unfolded results that a source has, or only the histogram that it names."""
    from lundframe.measurement import places, result, sources

    path, name = places.resolve(source)[0]
    return [name] if name or sources.is_published(path) else result.names_in(path) or [""]


def of_histogram(source: str, histogram: str) -> str:
    """Adds the histogram's name to a source, unless that names one itself or is a published table."""
    from lundframe.measurement import places, sources

    return source if sources.is_published(source) else places.with_histogram(source, histogram)[0]
