# Added to environment.yml for `lundframe train`.
dependencies:
  - pytorch-cpu
  - onnx
  - py-xgboost-cpu
  - onnxmltools
