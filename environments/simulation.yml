# Added to environment.yml for `lundframe simulate`.
dependencies:
  - pythia8=8.312
  - delphes=3.5.1
