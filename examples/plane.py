"""Draws the primary Lund plane of an output: python plane.py lund.root plane.png"""

import sys

import awkward as ak
import matplotlib.pyplot as plt
import numpy as np

import lundframe

events = lundframe.read(sys.argv[1])
emissions = ak.flatten(ak.flatten(events.Lund[events.Lund.kt > 0]))
step = 0.2
counts, x, y = np.histogram2d(
    -np.log(ak.to_numpy(emissions.delta)),
    np.log(ak.to_numpy(emissions.kt)),
    [np.arange(0, 6.1, step), np.arange(-3, 7.1, step)],
)
density = counts / ak.count(events.LundJet.pt) / step**2

figure, axes = plt.subplots(figsize=(5, 3.8), layout="constrained")
figure.colorbar(axes.pcolormesh(x, y, np.ma.masked_equal(density, 0).T), label=r"$\rho(\Delta, k_t)$")
axes.set(xlabel=r"$\ln(1/\Delta)$", ylabel=r"$\ln(k_t/\mathrm{GeV})$")
figure.savefig(sys.argv[2], dpi=110)
