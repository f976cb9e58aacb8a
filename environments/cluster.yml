# Added to environment.yml for `scripts/python --with cluster`, which runs scripts that start a Dask cluster.
dependencies:
  - distributed
  - dask-jobqueue
  - cryptography
