"""The training loop of the networks."""

from __future__ import annotations

import copy
import io
import math
import sys
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor

from lundframe.errors import LundframeError
from lundframe.files import output
from lundframe.progress import Progress
from lundframe.statistics.sample import Array
from lundframe.training import networks, tree
from lundframe.training.networks import Network
from lundframe.training.recipes import Training
from lundframe.training.shards import Batch, Shards

NETWORKS: dict[str, type[Network]] = {
    "dnn": networks.Dense,
    "lstm": networks.Lstm,
    "lstm_secondary": networks.TwoLstms,
    "lund_cnn": networks.Convolutional,
    "jet_cnn": networks.Convolutional,
    "tree": tree.Tree,
}

#: Training ends after so many epochs without a lower validation loss.
_PATIENCE = 4


class FittedNetwork:
    def __init__(self, training: Training, shards: Shards, checkpoint: Path, threads: int) -> None:
        torch.set_num_threads(threads)
        torch.manual_seed(training.seed)
        self._training, self._shards = training, shards
        self.network = NETWORKS[training.tagger]()
        self.network.prepare(next(shards.read("training")))
        self._optimizers = self.network.optimizers()
        #: The validation loss after each epoch.
        self.losses: list[float] = []
        torch.set_flush_denormal(True)  # an LSTM's gradients fade into these, which are slow
        try:
            self.network.load_state_dict(self._fit(checkpoint))
        finally:
            torch.set_flush_denormal(False)
        self.network.eval()

    def _fit(self, checkpoint: Path) -> dict[str, Tensor]:
        """Returns the weights of the best epoch."""
        parts: list[Network | torch.optim.Optimizer] = [self.network, *self._optimizers]
        best: dict[str, Tensor] = {}
        if checkpoint.exists():
            self.losses, best, states = torch.load(checkpoint)
            for part, state in zip(parts, states, strict=True):
                part.load_state_dict(state)
        while len(self.losses) < self._training.most_epochs and not self._has_stalled():
            self._run_epoch(len(self.losses))
            self.losses.append(self._validation_loss())
            print(f"Epoch {len(self.losses)}: validation loss {self.losses[-1]:.5f}", file=sys.stderr, flush=True)
            if not math.isfinite(self.losses[-1]):
                raise LundframeError("the training diverged; are some event weights far larger than the rest?")
            if self.losses[-1] == min(self.losses):
                best = copy.deepcopy(self.network.state_dict())
            with output.completed(checkpoint) as partial:
                torch.save([self.losses, best, [part.state_dict() for part in parts]], partial)
        return best

    def _has_stalled(self) -> bool:
        return bool(self.losses) and min(self.losses) not in self.losses[-_PATIENCE:]

    def _run_epoch(self, epoch: int) -> None:
        """An epoch is seeded by its number alone, so that an interruption changes nothing."""
        random = np.random.default_rng([self._training.seed, epoch])
        torch.manual_seed(random.integers(2**63))
        self.network.train()
        done, total = 0, self._shards.sizes["training"]
        with Progress(total, f"jets of epoch {epoch + 1}") as progress:
            for batch in self._shards.batches("training", self.network.batch_size, random):
                done += len(batch)
                self.network.zero_grad()
                self._loss(batch).div(len(batch)).backward()  # type: ignore[no-untyped-call]
                for optimizer in self._optimizers:
                    for group in optimizer.param_groups:
                        group["lr"] = self.network.learning_rate((epoch + done / total) / self._training.most_epochs)
                    optimizer.step()
                progress.update(done)

    @torch.no_grad()
    def _validation_loss(self) -> float:
        self.network.eval()
        batches = self._shards.batches("validation", self.network.batch_size)
        return sum(float(self._loss(batch)) for batch in batches) / self._shards.sizes["validation"]

    def _loss(self, batch: Batch) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=self._training.bfloat16):
            odds = self._odds(batch)
        label, weight = torch.from_numpy(batch.label).float(), torch.from_numpy(batch.weight)
        return torch.nn.functional.binary_cross_entropy_with_logits(odds.float(), label, weight, reduction="sum")

    def _odds(self, batch: Batch) -> Tensor:
        rows = [torch.from_numpy(rows).long() for rows in batch.rows]
        odds: Tensor = self.network(*map(torch.from_numpy, batch.tables), rows=rows)
        return odds[:, 0]

    @torch.no_grad()
    def scores(self, batch: Batch) -> Array:
        return self._odds(batch).numpy()

    def exported(self) -> onnx.ModelProto:
        inputs = self.network.inputs
        tables = next(self._shards.read("training")).tables
        example = [torch.zeros(rows or 3, table.shape[1]) for rows, table in zip(inputs.values(), tables, strict=True)]
        # The newer exporter unrolls an LSTM to the example's length. This one warns of that rival, and of batches.
        with io.BytesIO() as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            torch.onnx.export(
                self.network,
                tuple(example),
                file,  # type: ignore[arg-type]
                input_names=list(inputs),
                output_names=["score"],
                dynamic_axes={name: {0: f"{name}_rows"} for name, rows in inputs.items() if rows is None},
                opset_version=17,
                dynamo=False,
            )
            model = onnx.load_from_string(file.getvalue())
        for node in model.graph.node:
            # It starts from zeros anyway, and making them for each jet costs a tenth of the time.
            if node.op_type == "LSTM":
                del node.input[4:]
        return onnx.utils.Extractor(onnx.shape_inference.infer_shapes(model)).extract_model(list(inputs), ["score"])
