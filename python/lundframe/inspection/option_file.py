"""Writes the starting option file that `lundframe inspect` prints."""

from __future__ import annotations

from collections.abc import Sequence

from lundframe.chain.properties import as_keywords
from lundframe.files.opening import InputFile
from lundframe.inspection.findings import Finding

_HEMISPHERES = {"algorithm": "ee_cambridge", "n_jets": 2}
_SOFT_JETS = {"algorithm": "antikt", "radius": 0.4, "pt_min": 5.0}


def text(file: InputFile, friends: Sequence[str], finding: Finding, is_ee: bool) -> str:
    algorithms, lines = ["Jets", "Job", "LundDeclusterer"], []
    if finding.collection.whole_event:
        finder = finding.collection.finder or (_HEMISPHERES if is_ee else _SOFT_JETS)
        algorithms.append("JetFinder")
        lines.append(f'event = Jets("Event", {as_keywords(finding.values)})')
        lines.append(f'jets = JetFinder("LundJet", event, {as_keywords(finder)})')
    else:
        lines.append(f'jets = Jets("LundJet", {as_keywords(finding.values)})')
    declustered = 'jets, kinematics="ee"' if is_ee else "rescaled" if finding.has_kinds else "jets"
    if declustered == "rescaled":
        algorithms.append("Spra")
        lines.append('rescaled = Spra("Spra", jets)')
    opened = as_keywords({"inputs": [file.path], "tree": file.tree, **({"friends": list(friends)} if friends else {})})
    return "\n".join(
        [
            f"from lundframe import {', '.join(sorted(algorithms))}",
            "",
            *lines,
            f'lund = LundDeclusterer("Lund", {declustered})',
            f'job = Job({opened}, chain=[lund], output="lund.root")',
        ]
    )
