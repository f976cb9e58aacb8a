"""How many cores this process may use."""

from __future__ import annotations

import os


def given() -> int:
    """A batch system may confine a job to its cores, or only say how many they are."""
    names = ["SLURM_CPUS_ON_NODE", "ATHENA_CORE_NUMBER"]
    if "_CONDOR_SCRATCH_DIR" in os.environ:
        names.append("OMP_NUM_THREADS")  # which HTCondor sets to the size of the slot
    stated = [int(text) for name in names if (text := os.environ.get(name, "")).isdecimal()]
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(min([usable, *stated]), 1)


def keep_libraries_to_one() -> None:
    """Parallel work is by processes. Libraries that are loaded after this start no pool of threads in each."""
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "ROOT_MAX_THREADS"), "1"))
