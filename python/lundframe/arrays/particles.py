"""Finds the momenta, charges and kinds among the fields of an array of particles."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import awkward as ak
import numpy as np

from lundframe.arrays.nesting import Flat, Layout
from lundframe.errors import ConfigurationError
from lundframe.files.layouts import Reading, cms

# For each of the reader's properties, these are the fields that it takes, by falling preference and in any case.
_NAMES = {
    "pt": ("pt",),
    "px": ("px",),
    "py": ("py",),
    "phi": ("phi",),
    "eta": ("eta",),
    "pz": ("pz",),
    "theta": ("theta",),
    "mass": ("mass", "m"),
    "energy": ("energy", "e"),
    "charge": ("charge",),
    "pdg_id": ("pdgid", "pid", "pdg"),
    "is_photon": ("isphoton",),
    "is_electron": ("iselectron",),
    "is_muon": ("ismuon",),
}
# The package `vector` also has these names. They may be positions and times too, so they count only as a last resort.
_GEOMETRIC_NAMES = {"pt": "rho", "px": "x", "py": "y", "pz": "z", "mass": "tau", "energy": "t"}
_POLAR, _CARTESIAN = ("pt", "phi", "eta"), ("px", "py", "pz")
# These properties of each particle may name a field, or an array that is given beside the particles.
_SEPARABLE = ("weight", "status", "is_pileup")
_PUPPI_WEIGHT = "puppiWeight"
_IDENTITY = ("charge", "pdg_id", "is_photon", "is_electron", "is_muon")


@dataclass(frozen=True)
class Particles:
    """The fields that one reader takes from an array. The reader knows each as the column READER.FIELD."""

    name: str
    #: These are all the fields of the array, of which the reader may need only some.
    fields: Sequence[str]
    layouts: Mapping[str, Layout]
    #: These are the values of the reader's properties.
    reading: Reading
    #: Where the coordinates have to be converted to px, py and pz, as (pt, φ, θ) do, this has the column of each.
    to_convert: Mapping[str, str]
    #: These are the columns that the conversion gives, by the reader's properties.
    converted: Mapping[str, str]

    @classmethod
    def of(cls, name: str, array: Any, features: Sequence[str] | None, own: Reading) -> Particles:
        """`own` has the properties that the user has set, which may name fields too."""
        fields = _fields(array, features)
        chosen = {key: found for key in _NAMES if (found := _field_for(key, fields, own)) is not None}
        coordinates = _coordinates(chosen, fields, own)
        roles = {key: chosen[key] for key in (*coordinates, *_IDENTITY) if chosen.get(key)}
        roles |= _fourth_component(chosen, coordinates, fields, own, roles.values())
        unusual = {} if coordinates in (_POLAR, _CARTESIAN) else {key: roles.pop(key) for key in coordinates}
        reading = {key: value for key, value in own.items() if key not in _NAMES} | {k: [v] for k, v in roles.items()}
        if roles.get("pdg_id") == "pdgId":
            reading.setdefault("photon_ids", cms.PHOTON_IDS)
        _check_weight(name, fields, own)

        used: list[str] = []

        def column(value: Any) -> Any:
            if isinstance(value, list):
                return [column(each) for each in value]
            if isinstance(value, str) and value in fields:
                used.append(value)
                return f"{name}.{value}"
            return value

        to_convert = {key: column(field) for key, field in unusual.items()}
        converted = {key: f"{name}:{key}" for key in _CARTESIAN if unusual}
        reading = {key: column(value) for key, value in reading.items()} | {k: [v] for k, v in converted.items()}
        layouts = {f"{name}.{field}": _layout(fields, field) for field in used}
        return cls(name, list(fields), layouts, reading, to_convert, converted)

    @property
    def column_names(self) -> list[str]:
        return [*self.layouts, *self.converted.values()]

    @property
    def separate_columns(self) -> list[str]:
        """The columns that have a value for each particle, but that are arrays of their own and not fields."""
        named = (column for key in _SEPARABLE for column in self.reading.get(key, ()))
        return [column for column in named if column and column not in self.layouts]

    def columns(self, flat: Mapping[str, Flat]) -> dict[str, Flat]:
        """The reader's columns, given the flattened fields. A particle that lacks a value becomes a row of zeros."""
        own = {column: flat[column] for column in self.layouts}
        (first_name, first), *others = own.items()
        for name, other in others:
            if len(other.levels) != len(first.levels) or not all(
                np.array_equal(one.counts, two.counts) for one, two in zip(first.levels, other.levels, strict=True)
            ):
                raise ConfigurationError(f"the lists of the field {name} do not have the lengths of {first_name}'s")
        if incomplete := [each.valid for each in own.values() if each.valid is not None and not each.valid.all()]:
            complete = np.logical_and.reduce(incomplete)
            own = {name: replace(each, values=np.where(complete, each.values, 0)) for name, each in own.items()}
        if self.to_convert:
            import vector

            given = vector.array({key: own[column].values.astype(float) for key, column in self.to_convert.items()})
            for key, column in self.converted.items():
                own[column] = replace(first, values=np.ascontiguousarray(getattr(given, key)))
        return own


def _check_weight(name: str, fields: Iterable[str], own: Reading) -> None:
    """A job knows from the jets' collection whether they are PUPPI jets, but an array of particles does not say."""
    if "weight" not in own and _PUPPI_WEIGHT in fields:
        warnings.warn(
            f'Jets "{name}": the particles\' {_PUPPI_WEIGHT} is not applied. For PUPPI jets, such as FatJet, set '
            f'weight="{_PUPPI_WEIGHT}", as a job does; for other jets, set weight=""',
            stacklevel=6,  # the caller of `compute` or `decluster`
        )


def _fields(array: Any, features: Sequence[str] | None) -> Mapping[str, Any]:
    """For each field, the array that has it, or the field's own array."""
    if isinstance(array, Mapping):
        return {name: _as_layout(values) for name, values in array.items()}
    is_awkward = isinstance(array, ak.Array | ak.Record | list | tuple)
    array = _as_layout(array) if is_awkward else np.asanyarray(array)
    if not is_awkward and array.dtype.names:
        plain = array if np.ma.isMaskedArray(array) else array.view(np.ndarray)  # vector's arrays hide their fields
        return {name: _as_layout(plain[name]) for name in array.dtype.names}
    if is_awkward and array.fields:
        return dict.fromkeys(array.fields, array)
    if is_awkward and str(array.form.type).endswith("unknown"):  # empty lists do not say what they would hold
        return dict.fromkeys([*_POLAR, "mass", "charge", "pdg_id"], array)
    if not is_awkward and array.ndim == 0:
        raise ConfigurationError(f"the particles are {array.item()!r:.60}, but must be an array")
    if features is None or isinstance(features, str):
        raise ConfigurationError(
            "the particles have no fields such as pt, eta, phi and mass. If their last axis holds such features, name "
            'those in order, as in features=["px", "py", "pz", "E"]'
        )
    depth = array.purelist_depth if is_awkward else array.ndim
    sizes = set(ak.ravel(ak.num(array, axis=-1)).tolist() if is_awkward and depth > 1 else np.shape(array)[-1:])
    if depth < 2 or sizes - {len(features)} or len(set(features)) < len(features):
        raise ConfigurationError(f"features is {list(features)}, but must name each column of the last axis once")
    return {name: _as_layout(array[..., position]) for position, name in enumerate(features)}


def _as_layout(values: Any) -> Layout:
    if isinstance(values, np.ndarray) and not values.dtype.isnative:  # as HDF5 files may have them
        values = values.astype(values.dtype.newbyteorder("="))
    try:
        return ak.to_layout(values, primitive_policy="error", string_policy="error")
    except (TypeError, ValueError) as error:
        raise ConfigurationError(f"the particles are no array of numbers: {str(error).splitlines()[0]}") from None


def _layout(fields: Mapping[str, Any], name: str) -> Layout:
    layout = fields[name][name] if name in fields[name].fields else fields[name]
    if not isinstance(layout, ak.contents.Content):
        raise ConfigurationError(f'the field "{name}" is one number, but must hold one for each particle')
    return layout


def _field_for(key: str, fields: Iterable[str], own: Reading) -> str | None:
    """The field for a property. It is "" if the user has turned the property off, and None if no field fits."""
    if key in own:
        if len(own[key]) > 1:
            raise ConfigurationError(f"{key} is {own[key]}, but must name one field: join the collections first")
        if own[key] and own[key][0] not in fields:
            raise ConfigurationError(f'{key} is "{own[key][0]}", but the particles have the fields {", ".join(fields)}')
        return str(own[key][0]) if own[key] else ""
    found = (field for name in _NAMES[key] for field in fields if field.lower().replace("_", "") == name)
    return next(found, None)


def _coordinates(chosen: dict[str, str], fields: Iterable[str], own: Reading) -> tuple[str, ...]:
    """The three coordinates to read. It adds to `chosen` the geometric names that it falls back on."""
    systems = [_POLAR, _CARTESIAN]
    systems += [(*plane, along) for plane in (_POLAR[:2], _CARTESIAN[:2]) for along in ("eta", "pz", "theta")]
    systems.sort(key=lambda system: -sum(bool(own.get(key)) for key in system))
    geometric = {key: name for key, name in _GEOMETRIC_NAMES.items() if name in fields and key not in chosen}
    for candidates in (chosen, geometric | chosen):
        if system := next((each for each in systems if all(candidates.get(key) for key in each)), None):
            chosen.update({key: candidates[key] for key in system})
            return system
    nearest = max(systems, key=lambda system: sum(bool((geometric | chosen).get(key)) for key in system))
    missing = [key for key in nearest if not (geometric | chosen).get(key)]
    quoted = " or ".join(f'"{key}"' for key in missing)
    raise ConfigurationError(
        f"the particles have no field {quoted}; they have {', '.join(fields)}. "
        f'For a field with another name, set {missing[0]}="NAME"'
    )


def _fourth_component(
    chosen: Mapping[str, str], coordinates: Sequence[str], fields: Iterable[str], own: Reading, used: Iterable[str]
) -> dict[str, str]:
    """The field of the mass or the energy. Without one, particles are massless, unless an unknown field might be it."""
    keys = ["mass", "energy"] if coordinates[0] == "pt" else ["energy", "mass"]
    keys.sort(key=lambda key: not own.get(key))
    candidates = [(key, chosen.get(key)) for key in keys]
    candidates += [(key, _GEOMETRIC_NAMES[key]) for key in keys if key not in chosen]
    if found := next(({key: field} for key, field in candidates if field and field in fields), None):
        return found
    unknown = [field for field in fields if field not in {*used, *chosen.values(), *own.get("weight", ())}]
    if unknown and not own.keys() & {"assumed_mass", *keys}:
        raise ConfigurationError(
            f'the particles have no field "{keys[0]}" or "{keys[1]}": set {keys[0]} or {keys[1]} to one of '
            f"{', '.join(unknown)}, or set assumed_mass"
        )
    return {}
