"""Recognises how a file stores jets, from the names of its branches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache

from lundframe.errors import ConfigurationError
from lundframe.files.layouts import atlas, cms, delphes, edm4hep, generator, simulated, single_jet, tagging_sets, xaod
from lundframe.files.layouts.layout import Collection, ColumnsWithIds, Layout, Reading
from lundframe.files.layouts.names import present

__all__ = [
    "TREE_NAMES",
    "Collection",
    "ColumnsWithIds",
    "Layout",
    "Reading",
    "UnknownLayoutError",
    "lacks_ids",
    "of_any_file",
    "recognize",
    "with_ids",
]

#: The names that these layouts give their trees.
TREE_NAMES = (
    "Events",
    "Delphes",
    "events",
    "tree",
    "nominal",
    "CollectionTree",
    "FlatSubstructureJetTree",
    "DecayTree",
)

# Where formats keep the names and the ids of their collections: the tree, and an expression of TTree::Draw for each.
_ID_TABLES = (*edm4hep.ID_TABLES, *xaod.ID_TABLES)

_RECOGNIZERS = (
    simulated.recognize,
    cms.recognize,
    delphes.recognize,
    edm4hep.recognize,
    single_jet.jetclass,
    single_jet.alice,
    single_jet.lhcb,
    generator.recognize,
    tagging_sets.top_reference,
    tagging_sets.energyflow,
    atlas.recognize,
    xaod.recognize,
)


class UnknownLayoutError(ConfigurationError):
    """A file has no known layout. A known layout without constituents gives a plain ConfigurationError."""


def lacks_ids(columns: frozenset[str]) -> bool:
    """Whether links name their collections by numbers, of which no table is known."""
    has_keys = any(column.endswith((".collectionID", ".m_persKey")) for column in columns)
    return has_keys and not isinstance(columns, ColumnsWithIds)


def with_ids(
    columns: frozenset[str], trees: Sequence[str], first_entry: Callable[[str, str], Sequence[str]]
) -> frozenset[str]:
    """Adds the file's table of ids, if links need one. `first_entry` gives the values of an expression in a tree."""
    if lacks_ids(columns):
        for tree, *expressions in (table for table in _ID_TABLES if table[0] in trees):
            names, ids = (first_entry(tree, expression) for expression in expressions)
            if names and len(names) == len(ids):
                return ColumnsWithIds.of(columns, dict(zip(names, map(int, ids), strict=True)))
    return columns


@lru_cache(maxsize=16)
def recognize(columns: frozenset[str]) -> Layout:
    """If the file has no constituents to read, this raises a ConfigurationError that says why."""
    for recognizer in _RECOGNIZERS:
        if layout := recognizer(columns):
            return layout
    raise UnknownLayoutError(
        "the branches show no jet constituents in any known layout. `lundframe inspect FILE` looks for them, and "
        'prints an option file that names their columns, as in Jets("LundJet", pt="...", eta="...", phi="...")'
    )


def of_any_file(columns: frozenset[str]) -> Layout:
    """Works as `recognize` does, but an unknown file gets a layout with only its event numbers and weight."""
    with suppress(ConfigurationError):
        return recognize(columns)
    identifiers = present(columns, "run", "luminosityBlock", "event", "runNumber", "lumiBlock", "eventNumber")
    return Layout("a private ntuple", [], identifiers, present(columns, "genWeight", "mcEventWeight")[:1])
