"""Looks up columns by their names, and tells what the name of a collection says of its jets."""

from __future__ import annotations

import re


def present(columns: frozenset[str], *names: str) -> list[str]:
    """Returns the names that are columns."""
    return [name for name in names if name in columns]


def existing(columns: frozenset[str], prefix: str, **suffixes: str) -> dict[str, str]:
    """Returns a property for each of the columns `prefix + suffix` that exists.

    A table that was written as a record has a dot in place of the underscore that ends the prefix.
    """
    starts = (re.sub(r"_$", ".", prefix), prefix)
    return {key: start + suffix for key, suffix in suffixes.items() for start in starts if start + suffix in columns}


def required(columns: frozenset[str], prefix: str, **suffixes: str) -> dict[str, str]:
    """Returns the same as `existing` if all of the columns exist, and else nothing."""
    found = existing(columns, prefix, **suffixes)
    return found if len(found) == len(suffixes) else {}


def stored_axis(columns: frozenset[str], prefix: str, eta: str = "eta", phi: str = "phi") -> dict[str, str]:
    """Returns the properties that check each jet's axis against the stored one, if the file has that."""
    return required(columns, prefix, jet_eta=eta, jet_phi=phi)


def prefixes(columns: frozenset[str], suffix: str) -> list[str]:
    """Returns what comes before the suffix, in each column that ends in it."""
    return sorted(column.removesuffix(suffix) for column in columns if column.endswith(suffix))


def looks_large(name: str) -> bool:
    """Whether a freely chosen name says that its jets have a large radius."""
    return radius_in(name) >= 0.8 or re.search(r"(?i:fat|large|r10|(?<![a-z])ljet)|LJet", name) is not None


def radius_in(name: str) -> float:
    """The radius that a name such as AK8 or AntiKt10 states, or else 0."""
    match = re.search(r"(?:ak|ca|kt)(?:cs|pu)?(\d\d?)(?!\d)", name, re.IGNORECASE)
    return int(match[1]) / 10 if match else 0.0


def looks_like_truth(name: str) -> bool:
    return name.lower().startswith("gen") or "truth" in name.lower()
