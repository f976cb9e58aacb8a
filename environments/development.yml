# Added to environment.yml for the tests, the benchmarks and the checks.
dependencies:
  - fastjet-contrib-devel
  - pytest
  - pytest-xdist
  - hypothesis
  - zstandard
  - scipy
  - matplotlib-base
  - ruff
  - mypy
  - clang-format=20
  - pip
  - scikit-build-core
