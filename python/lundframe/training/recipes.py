"""The taggers that can be trained, and all that decides a training."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from lundframe.errors import ConfigurationError


@dataclass(frozen=True)
class Recipe:
    summary: str
    #: The feature set; empty for a likelihood.
    features: str = ""
    #: The most passes over the training jets, or trees.
    epochs: int = 15
    #: Properties of the features or of the LikelihoodTrainer.
    settings: Sequence[str] = ()


RECIPES = {
    "likelihood": Recipe("the log-likelihood ratio of the primary plane"),
    "likelihood_secondary": Recipe(
        "the log-likelihood ratio of the primary and secondary planes", settings=["secondary=true", "leading=mass"]
    ),
    "bdt": Recipe("loose D2 and mass in a boosted decision tree", "loose_d2", epochs=400),
    "dnn": Recipe("a dense network on the Lund sequence", "sequence"),
    "lstm": Recipe("an LSTM on the Lund sequence", "sequence"),
    "lstm_secondary": Recipe("LSTMs on the primary and secondary planes", "two_sequences", settings=["leading=mass"]),
    "lund_cnn": Recipe("a convolutional network on Lund images", "lund_image"),
    "jet_cnn": Recipe("a convolutional network on jet images", "jet_image"),
    "tree": Recipe("a network on the whole Lund tree", "tree", epochs=8),
}


@dataclass(frozen=True)
class Training:
    tagger: str
    signal: Sequence[str]
    background: Sequence[str]
    #: An option file with one LundDeclusterer, which the tagger is to follow.
    options: str = "options/spra.py"
    settings: Sequence[str] = ()
    #: The name of the inputs' tree, where they have several.
    tree: str | None = None
    entries: int | None = None
    epochs: int | None = None
    seed: int = 1
    bfloat16: bool = False

    def __post_init__(self) -> None:
        for name, low, high in (("entries", 1, 2**53), ("epochs", 1, 100_000), ("seed", 0, 2**32 - 1)):
            if (value := getattr(self, name)) is not None and not low <= value <= high:
                raise ConfigurationError(f"--{name} is {value}, but must be from {low} to {high}")

    @property
    def recipe(self) -> Recipe:
        return RECIPES[self.tagger]

    @property
    def most_epochs(self) -> int:
        return self.epochs or self.recipe.epochs
