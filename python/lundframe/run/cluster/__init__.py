"""Runs a job's pieces on a Dask cluster.

Dask's workers never load ROOT. Each of their threads relays its tasks to a server, a process that runs from the job's
archive. So the workers need no lundframe, a crash takes no worker down, and one cluster serves any number of jobs.
"""

from lundframe.run.cluster.connection import connected
from lundframe.run.cluster.driver import execute

__all__ = ["connected", "execute"]
