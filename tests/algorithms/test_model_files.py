"""Models that were damaged on their way. LUNDFRAME_TEST_TRIALS makes the search longer."""

import os
from pathlib import Path

import numpy as np
import pytest

from lundframe import ConfigurationError, LikelihoodTagger, LundframeError, OnnxTagger, installation
from lundframe.backend import interpreter, subprocesses

SHIPPED = installation.SAMPLE.parent
TRIALS = int(os.environ.get("LUNDFRAME_TEST_TRIALS", "40"))


def damaged(content, random):
    """Cut short, or with a few bytes changed near either end, where the structure is."""
    if random.random() < 0.15:
        return content[: random.integers(len(content))]
    changed = np.frombuffer(content, np.uint8).copy()
    reach = random.choice([400, 3000, 12_000])
    places = random.integers(-reach, reach, random.integers(1, 6))
    changed[places] = random.integers(256, size=len(places))
    return changed.tobytes()


@pytest.mark.parametrize(
    ("tagger", "name"),
    [(LikelihoodTagger, "likelihood_w.root"), *((OnnxTagger, f"w_{kind}.onnx") for kind in ("bdt", "lstm", "tree"))],
)
def test_a_damaged_model_is_refused_by_name_or_still_loads(tagger, name):
    def load():
        with interpreter.translated_errors():
            tagger.step("Tag", {"model": f"./{name}", "allow_other_chain": True}, ["Lund"])

    content, outcomes = (SHIPPED / name).read_bytes(), []
    Path(name).write_bytes(content)
    load()
    for seed in range(TRIALS):
        Path(name).write_bytes(damaged(content, np.random.default_rng(seed)))
        try:
            subprocesses.in_subprocess(subprocesses.Task(load, lambda cause: LundframeError(f"crashed ({cause})")))
        except LundframeError as error:
            outcomes.append((seed, isinstance(error, ConfigurationError) and name in str(error), str(error)))
    assert len(outcomes) > TRIALS / 5
    assert [(seed, message) for seed, named, message in outcomes if not named] == []
