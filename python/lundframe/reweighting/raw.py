"""The branches of a LundReweighter, as flat arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import awkward as ak
import numpy as np
from numpy.typing import NDArray

from lundframe.errors import ConfigurationError
from lundframe.statistics.sample import Array

Integers = NDArray[np.int64]

#: For each weight that a job writes, this has its name once it is normalised, and its branch.
STORED = {"nominal": "raw"} | {
    f"{source.lower()}{side}": f"raw{source}{side}"
    for source in ("Sys", "B", "Prongs", "Unclustered")
    for side in ("Up", "Down")
}
#: The same for the sets of toys, which a job may lack.
TOYS = {"statToys": "rawStatToys", "ptToys": "rawPtToys"}
REQUIRED = (*STORED.values(), "prongs", "axisPt", "nCells", "cell", "cellUse", "cellShare")

_GIVES_FACTOR, _FILLS_PLANE = 1, 2


@dataclass(frozen=True)
class RawWeights:
    """The weights of some events' jets before they are normalised, with the cells of their emissions."""

    #: The weights as [jet, weight], in the order of STORED.
    stored: Array
    #: Each set of toys that the job has written, as [jet, toy].
    toys: dict[str, Array]
    prongs: Integers
    pt: Array
    #: The cell of each emission of the well-matched jets.
    plane_cells: Integers
    #: The jet and the cell of each emission that gives a factor, and the cell's share in the ratio's simulation.
    factor_jets: Integers
    factor_cells: Integers
    factor_shares: Array

    @classmethod
    def of(cls, table: ak.Array) -> RawWeights:
        """Takes a record for each event, whose fields are the branches without the reweighter's name."""
        if missing := [field for field in REQUIRED if field not in table.fields]:
            raise ConfigurationError(f'the weights lack the branch "{missing[0]}" of a LundReweighter, but need it')

        def flat(field: str) -> NDArray[Any]:
            if np.ma.is_masked(values := ak.to_numpy(ak.ravel(table[field]))):
                raise ConfigurationError("some jets are None; take them out with ak.drop_none before they are weighted")
            return np.asarray(values)

        prongs, cells, uses = (flat(field).astype(np.int64) for field in ("prongs", "cell", "cellUse"))
        jets, gives_factor = len(prongs), uses & _GIVES_FACTOR > 0
        return cls(
            np.stack([flat(field) for field in STORED.values()], axis=1),
            {
                name: flat(field).reshape(jets, -1 if jets else 0)
                for name, field in TOYS.items()
                if field in table.fields
            },
            prongs,
            flat("axisPt"),
            cells[uses & _FILLS_PLANE > 0],
            np.repeat(np.arange(jets), flat("nCells"))[gives_factor],
            cells[gives_factor],
            flat("cellShare")[gives_factor],
        )
