"""`decluster` and `compute`, the calls that take arrays."""

from __future__ import annotations

import copy
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

from lundframe.arrays.evaluation import Evaluation
from lundframe.chain import order
from lundframe.chain.algorithm import builtin
from lundframe.chain.component import Component
from lundframe.chain.readers import Jets
from lundframe.errors import ConfigurationError, suggestion

_MAX_THREADS = 1024


def decluster(particles: Any, *, features: Sequence[str] | None = None, threads: int = 1, **properties: Any) -> Any:
    """Returns each jet's emissions in place of its particles, as records of delta, kt, z, kappa, psi and mass.

    Args:
        particles: An array whose innermost lists are the constituents of jets.
        features: For an array with no fields, the names of the columns of its last axis.
        threads: The number of cores to use.
        **properties: Any of `LundDeclusterer`, such as `kt_min`, and any of `Jets`, such as `weight` or `unit`.
    """
    declusterer = builtin("LundDeclusterer")
    of_reader = {
        key: properties.pop(key) for key in properties.keys() & Jets.properties.keys() - declusterer.properties.keys()
    }
    lund = declusterer("Lund", Jets("LundJet", **of_reader), **properties)
    emissions = _evaluate(particles, [lund], {}, "", features=features, threads=threads, table=lund.name)
    return emissions[[field for field in emissions.fields if field != "jetIdx"]]


def compute(
    particles: Any,
    algorithm: Component | Sequence[Component],
    *,
    features: Sequence[str] | None = None,
    threads: int = 1,
    variation: str = "",
    **arrays: Any,
) -> Any:
    """Runs a chain, and returns what `lundframe.read` gives for a job of it: a record of tables for each event.

    Args:
        particles: The constituents, as an array of [event, jet, particle], of [jet, particle], or of any other depth.
        algorithm: The last algorithm of a chain that starts at `Jets("LundJet")`, or a list of algorithms.
        features: For an array with no fields, the names of the columns of its last axis.
        threads: The number of cores to use.
        variation: The name of a variation in the chain, under which to compute the result.
        **arrays: The values of each column that the chain names, and the particles of each further reader.
    """
    listed = list(algorithm) if isinstance(algorithm, Sequence) else [algorithm]
    return _evaluate(particles, listed, arrays, variation, features=features, threads=threads)


def table_of(particles: Any, algorithm: Component, features: Sequence[str] | None, threads: int) -> Any:
    """Returns one algorithm's table, for which each jet is an event of its own."""
    return _evaluate(particles, [algorithm], {}, "", features=features, threads=threads, table=algorithm.name)


def _evaluate(
    particles: Any, listed: list[Component], arrays: Mapping[str, Any], variation: str, **options: Any
) -> Any:
    if not isinstance(options["threads"], numbers.Integral) or not 1 <= int(options["threads"]) <= _MAX_THREADS:
        raise ConfigurationError(f"threads is {options['threads']!r}, but must be from 1 to {_MAX_THREADS}")
    chain = order.booked(listed)
    readers = [each.name for each in chain if isinstance(each, Jets)]
    known = {*readers, *(column for each in chain for column in each.columns_read())}
    if unknown := arrays.keys() - known:
        name = min(unknown)
        raise ConfigurationError(
            f'the chain reads no "{name}", and properties belong to its algorithms{suggestion(name, known)}'
        )
    if len(main := [name for name in readers if name not in arrays]) != 1:
        raise ConfigurationError(
            f"the chain has {len(main)} Jets for the particles, but needs one; give each other its own as NAME=ARRAY"
        )
    variations = [each.name for each in chain if each.description.is_variation]
    if variation and variation not in variations:
        raise ConfigurationError(f'the chain has no variation "{variation}"{suggestion(variation, variations)}')
    chain = [each for each in chain if each.name == variation or each.name not in variations]

    given = [particles, *arrays.values()]
    if not any(type(each).__module__.startswith("dask_awkward") for each in given):
        return Evaluation(chain, [*main, *arrays], **options)(*given)
    import dask_awkward

    later = Evaluation(copy.deepcopy(chain), [*main, *arrays], **options)
    traced = later(*(each._meta if isinstance(each, dask_awkward.Array) else each for each in given))
    keeps_events = not any(each.description.is_filter for each in chain)
    return dask_awkward.map_partitions(
        later, *given, label="lundframe", meta=traced, output_divisions=1 if keeps_events else None
    )
