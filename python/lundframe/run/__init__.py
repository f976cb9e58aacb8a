"""How a job runs: on this machine, on Dask or on a batch system, all through one runner."""
