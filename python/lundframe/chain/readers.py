"""The reader that finds out how its input stores jets."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, ClassVar

from lundframe.chain import margin
from lundframe.chain.algorithm import builtin
from lundframe.chain.component import Component, Context
from lundframe.chain.description import Step
from lundframe.chain.properties import Property
from lundframe.errors import ConfigurationError, blamed_on
from lundframe.files import layouts
from lundframe.files.opening import InputFile

_Reader = builtin("JetReader")
_COLLECTION = Property("collection", "str", "Which jets to read; by default the large-radius ones, or the only ones.")
_WHOLE_EVENT = Property(
    "whole_event", "bool", "Whether to read all particles of an event as one jet, for JetFinder.", ("false",)
)

#: A wrong value of these properties changes the results, but gives no jet a bad status.
SILENT_PROPERTIES = ("unit", "weight", "pdg_id")
# These properties say how the file stores particles, and so hold at detector level and at truth level.
_CONVENTIONS = ("unit", "assumed_mass", "charge_unit", "photon_ids", "pt_limit", "pt_floor", "width_limit")


class Jets(Component):
    """Reads jets in the layout that the input's branches show, or in the one that its properties describe.

    With `pt` or `px` set, the properties are the whole description. Otherwise they amend the recognised one.
    """

    properties: ClassVar[dict[str, Property]] = {
        "collection": _COLLECTION,
        "whole_event": _WHOLE_EVENT,
        **_Reader.properties,
    }
    description = _Reader.description

    def __init__(self, name: str, /, **values: Any) -> None:
        super().__init__(name, **values)

    @property
    def is_described(self) -> bool:
        """Whether the user has named the columns, so that no layout is needed."""
        return any(self.property_value(key) for key in ("pt", "px", "p", "q_over_p"))

    def source(self, columns: frozenset[str]) -> layouts.Collection:
        """The collection to read, with this reader's own properties in every reading of it."""
        own = self.own_reading()
        if self.is_described:
            if self.property_value("collection"):
                raise ConfigurationError(f"{self}: collection picks from a recognised layout, but pt or px is set")
            return layouts.Collection(self.name, [own])
        with blamed_on(self):
            layout = layouts.recognize(columns)
            candidates, setting = self._candidates(layout, columns), f"{self.name}.collection"
            chosen = layout.choose(
                self.property_value("collection"), candidates, setting, self._wants_whole_event(columns)
            )
        return chosen.amended(own)

    def has_source(self, columns: frozenset[str]) -> bool:
        return True

    def columns_read(self) -> list[str]:
        values = (value if isinstance(value, list) else [value] for value in self.own_reading().values())
        return [text for value in values for text in value if isinstance(text, str)]

    def own_reading(self) -> layouts.Reading:
        """The values that the user has set, which take precedence over the layout's."""
        return {key: value for key, value in self._values.items() if key in _Reader.properties}

    def _candidates(self, layout: layouts.Layout, columns: frozenset[str]) -> list[layouts.Collection]:
        return layout.defaults(whole_event=self.property_value("whole_event"))

    def _wants_whole_event(self, columns: frozenset[str]) -> bool:
        return bool(self.property_value("whole_event"))

    def _reading(self, context: Context) -> tuple[layouts.Collection, layouts.Reading]:
        collection = self.source(context.columns)
        if self.name in context.readings:
            return collection, collection.readings[context.readings[self.name]]
        rivals = collection.rivals(collection.readings[0])
        for key in SILENT_PROPERTIES:
            if len(values := {repr(reading.get(key, self.properties[key].default)) for reading in rivals}) > 1:
                raise ConfigurationError(
                    f"{self}: the columns do not show whether {key} is {' or '.join(sorted(values))}; set it. "
                    "`lundframe inspect` finds out from a file's entries"
                )
        return collection, collection.readings[0]

    def settings(self, context: Context) -> dict[str, Any]:
        collection, reading = self._reading(context)
        values = {
            key: declared.checked(reading.get(key, declared.default)) for key, declared in _Reader.properties.items()
        }
        return {"collection": collection.name, **values, **({"finder": collection.finder} if collection.finder else {})}

    def build(self, context: Context) -> list[Step]:
        if not self.has_source(context.columns):
            return []
        collection, reading = self._reading(context)
        if collection.margin and margin.is_needed(self, context.chain, collection.margin[0]):
            reading = self._with_margin(reading, *collection.margin)
        if not collection.finder:
            return [_Reader.step(self.name, reading)]
        event = _Reader.step(f"{self.name}Event", reading)
        return [event, builtin("JetFinder").step(self.name, collection.finder, [event])]

    def _with_margin(self, reading: layouts.Reading, pt_min: float, columns: layouts.Reading) -> layouts.Reading:
        """Takes the columns that also hold the jets below a sample's cut. What the user has emptied stays empty."""
        own = self.own_reading()
        if named := [key for key in columns if own.get(key)]:
            raise ConfigurationError(
                f"{self}: {named[0]} is set, but the variations need the jets below {pt_min:g} GeV, which the sample "
                "keeps in other columns; leave it unset, or set pt and describe all columns"
            )
        return {**reading, **columns, **own}


class TruthJets(Jets):
    """Reads the truth-level counterpart of a `Jets`, and has the same properties.

    On an input without a truth level, a job leaves it out, with all that depends on it.
    """

    _measured: Jets

    def __init__(self, name: str, measured: Jets, /, **values: Any) -> None:
        super().__init__(name, **values)
        if not isinstance(measured, Jets):
            raise ConfigurationError(f"{self}: its input must be a Jets, but is {measured!r}")
        vars(self).update(_measured=measured)

    def has_source(self, columns: frozenset[str]) -> bool:
        if self.is_described or self.property_value("collection"):
            return True
        if self._measured.is_described:
            raise ConfigurationError(f"{self}: {self._measured} describes its own columns, so describe these too")
        return bool(self._candidates(layouts.recognize(columns), columns))

    def own_reading(self) -> layouts.Reading:
        shared = {} if self.is_described or self._measured.is_described else self._measured.own_reading()
        return {key: shared[key] for key in _CONVENTIONS if key in shared} | dict(super().own_reading())

    def _candidates(self, layout: layouts.Layout, columns: frozenset[str]) -> list[layouts.Collection]:
        return [] if self._measured.is_described else layout.truth_of(self._measured.source(columns))

    def _wants_whole_event(self, columns: frozenset[str]) -> bool:
        return super()._wants_whole_event(columns) or self._measured.source(columns).whole_event


def layout_read_by(chain: Iterable[Component], file: InputFile) -> layouts.Layout:
    """The file's layout, with only the collections that the chain reads."""
    with blamed_on(file):
        readers = [each for each in chain if isinstance(each, Jets) and each.has_source(file.columns)]
        collections = [reader.source(file.columns) for reader in readers]
    layout = layouts.of_any_file(file.columns)
    # A branch may have the usual name of an event number or a weight, and yet hold objects.
    identifiers, weights = (
        [name for name in names if file.types.get(name) != ""] for names in (layout.identifiers, layout.weights)
    )
    return replace(layout, collections=collections, identifiers=identifiers, weights=weights)
