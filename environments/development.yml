# Added to environment.yml for the tests, the benchmarks and the checks.
dependencies:
  - fastjet-contrib-devel
  - pytest
  - pytest-xdist
  - hypothesis
  - zstandard
  - scipy
  - ruff
  - mypy
  - clang-format=20
  - pip
  - scikit-build-core
  - types-pyyaml
  - pip:
      - hepdata-validator
      - pyunfold
