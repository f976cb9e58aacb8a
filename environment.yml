# What running needs. scripts/ installs it on first use; environments/ holds what only some commands need.
name: lundframe
channels:
  - conda-forge
dependencies:
  - python=3.13
  - root_base=6.38
  - onnxruntime-cpp=*=*cpu
  - uproot>=5.6
  - awkward>=2.8
  - numpy<2.5
  - matplotlib-base
  - mplhep
  - pyyaml
  - vector
  - hist-base
  - nanobind
  - cmake
  - ninja
  - pip
  - pip:
      - correctionlib
      - h5py
      - hdf5plugin
      - isal
      - pyarrow
      - pyhepmc
