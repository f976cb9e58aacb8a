"""Puts the components of a chain into the order in which they are booked."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from lundframe.errors import ConfigurationError
from lundframe.files import records

if TYPE_CHECKING:
    from lundframe.chain.component import Component


def booked(listed: Sequence[Component]) -> list[Component]:
    """The whole chain of these components, in the order in which it is booked."""
    for component in listed:
        if not hasattr(component, "input_names") or isinstance(component, type):
            raise ConfigurationError(f"the chain holds {component!r}, which is not an instance of an algorithm")
    return with_early_variations(with_inputs(listed))


def owner_of(column: str, chain: Iterable[Component]) -> str | None:
    """The name of the step that defines a column. A factor "Pileup" does not define the input's Pileup_nTrueInt."""

    def may_define(component: Component) -> bool:
        described = component.description
        has_any_branch = described.inputs or described.renumbers_jets  # since those may depend on its properties
        is_known = column == component.name or column in described.branches(component.name)
        return not described.is_filter and bool(has_any_branch or is_known)

    return records.owner_of(column, (component.name for component in chain if may_define(component)))


def with_inputs(components: Iterable[Component]) -> list[Component]:
    """The components in order, each preceded by any of its inputs that has not come yet."""
    ordered: dict[str, Component] = {}

    def add(component: Component) -> None:
        if ordered.get(component.name) is component:
            return
        for given in component.inputs:
            if not isinstance(given, str):
                add(given)
        if component.name in ordered:
            raise ConfigurationError(f"{component} has the same name as {ordered[component.name]}")
        ordered[component.name] = component

    for component in components:
        add(component)
    return list(ordered.values())


def with_early_variations(chain: list[Component]) -> list[Component]:
    """Moves each variation before whatever reads what it varies, since RDataFrame varies only what is booked later."""
    chain = list(chain)
    for variation in [component for component in chain if component.description.is_variation and component.inputs]:
        position, varied = chain.index(variation), variation.input_names[0]
        needed = _upstream(variation, chain[:position])
        earlier = [each for each in chain[:position] if not (each.description.is_variation or each in needed)]
        readers = (c for c in earlier if any(varied in (col, owner_of(col, chain)) for col in c.columns_read()))
        if reader := next(readers, None):
            if late := [each for each in needed if chain.index(each) > chain.index(reader)]:
                raise ConfigurationError(
                    f'{variation} and {late[0]} must come before {reader} in the chain, which reads "{varied}"'
                )
            chain.insert(chain.index(reader), chain.pop(position))
    return chain


def needed_for(chain: list[Component], columns: Collection[str]) -> list[Component]:
    """The components that define those columns, all that these read, and the variations of any of them."""
    owners = {owner_of(column.removesuffix("[0]"), chain) for column in columns}
    found: list[Component] = []
    for position, component in reversed(list(enumerate(chain))):
        varied = owner_of(component.input_names[0], chain) if component.description.is_variation else None
        if component.name in owners or (varied and varied in (*owners, *(each.name for each in found))):
            found += [component, *_upstream(component, chain[:position])]
    return found


def with_weight_first(chain: list[Component], factors: Collection[str], listed: list[Component]) -> list[Component]:
    """Moves all that the event weight needs to the front, since the weights are summed before any filter."""
    first = needed_for(chain, factors)
    filters = (each for each in listed if each.description.is_filter)
    guard = next((each for each in filters if each.columns_read() != ["Input_entry"]), None)
    for component in first:
        if "Input_weight" in component.columns_read():
            raise ConfigurationError(f"Job: weight needs {component}, which reads Input_weight, the weight itself")
        is_indexing = "expression" in component.properties and "[" in component.property_value("expression")
        if guard and is_indexing and component in listed[listed.index(guard) :]:
            raise ConfigurationError(
                f"Job: weight needs {component} in every event, so {guard} cannot guard its index; "
                "make it safe for every event, and list it before the filter"
            )
    return sorted(chain, key=lambda component: component not in first)


def _upstream(component: Component, earlier: list[Component]) -> list[Component]:
    """The earlier components whose columns this one reads, directly or not."""
    columns, found = component.columns_read(), []
    for candidate in reversed(earlier):
        if any(owner_of(column, earlier) == candidate.name for column in columns):
            found.append(candidate)
            columns += candidate.columns_read()
    return found
