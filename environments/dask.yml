# Added to environment.yml for `lundframe run --executor dask`.
dependencies:
  - distributed
