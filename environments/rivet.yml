# For `scripts/benchmark rivet`. With a name, it stands alone: Rivet needs another Python than environment.yml has.
name: rivet
dependencies:
  - rivet=4.1
