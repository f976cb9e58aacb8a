"""The reader that finds out how its input stores jets."""

from __future__ import annotations

from typing import Any, ClassVar

from lundframe import layouts
from lundframe.algorithm import builtin
from lundframe.component import Component, Context
from lundframe.errors import ConfigurationError, blamed_on
from lundframe.properties import Property

_Reader = builtin("JetReader")
_COLLECTION = Property("collection", "str", "Which jets to read; by default the large-radius ones, or the only ones.")

# Properties that change the numbers without any jet's status showing it.
SILENT_PROPERTIES = ("unit", "weight", "pdg_id")


class Jets(Component):
    """Reads jets in the layout that the input's branches show, or in the one that its properties describe.

    With `pt` or `px` set, the properties are the whole description. Otherwise they amend the recognised one.
    """

    properties: ClassVar[dict[str, Property]] = {"collection": _COLLECTION, **_Reader.properties}
    description = _Reader.description

    def __init__(self, name: str, /, **values: Any) -> None:
        super().__init__(name, **values)

    def _validate(self, key: str, value: Any) -> None:
        if key != "collection":
            _Reader.check(key, value)

    @property
    def is_described(self) -> bool:
        return bool(self.pt or self.px)

    def source(self, columns: frozenset[str]) -> layouts.Collection:
        """The collection to read, with this reader's own properties in every reading of it."""
        own = {key: value for key, value in self._values.items() if key != "collection"}
        if self.is_described:
            if self.collection:
                raise ConfigurationError(f"{self}: collection picks from a recognised layout, but pt or px is set")
            return layouts.Collection(self.name, [own])
        with blamed_on(self):
            return layouts.recognize(columns).choose(self.collection, f"{self.name}.collection").amended(own)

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

    def build(self, context: Context) -> list[Any]:
        collection, reading = self._reading(context)
        if not collection.finder:
            return [_Reader.step(self.name, reading)]
        event = _Reader.step(f"{self.name}Event", reading)
        return [event, builtin("JetFinder").step(self.name, collection.finder, [event])]
