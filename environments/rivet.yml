# Added to environment.yml for `scripts/benchmark rivet`.
dependencies:
  - rivet=4.1
