"""What a job says when it ends."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Summary:
    output: Path
    #: False if the job dropped every branch.
    has_tree: bool
    #: By "Step.counter", as the output stores them.
    counts: Mapping[str, float]
    #: The words that go with the algorithms' counts, by the same names.
    meanings: Mapping[str, str]
    filters: Sequence[str]
    #: The components that had nothing to read.
    skipped: Sequence[str]
    #: The time from the first entry to the last.
    loop_seconds: float

    def __str__(self) -> str:
        if not self.counts:
            return f"The inputs have no entries. Wrote {self.output}."
        stages = ["Input", *self.filters]
        width = max(len(name.partition(".")[0]) for name in ["Cut flow", *self.counts])
        read = self.counts["Input.entries"]
        lines = [f"{'Cut flow':{width}} {'entries':>12} {'kept':>7} {'sum of weights':>16}"]
        for stage in stages:
            entries, weights = self.counts[f"{stage}.entries"], self.counts[f"{stage}.weights"]
            lines.append(f"{stage:{width}} {entries:12,.0f} {entries / read if read else 1:7.1%} {weights:16.7g}")
        lines.append("")
        for name, meaning in self.meanings.items():
            if self.counts[name] or name.endswith(".jets"):
                lines.append(f"{name.partition('.')[0]:{width}} {self.counts[name]:12,.0f} {meaning}")
        if self.skipped:
            lines.append(f"The input has no truth level, so these were left out: {', '.join(self.skipped)}.")
        written = f"{'' if self.has_tree else 'the sums of '}{self.counts['Output.entries']:,.0f} entries"
        return "\n".join([*lines, "", f"Wrote {written} to {self.output}; the loop took {self.loop_seconds:.2f} s."])
