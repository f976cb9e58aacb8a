# Added to environment.yml for `lundframe train`.
dependencies:
  - pytorch-cpu>=2.9
  - onnx
  - py-xgboost-cpu
  - onnxmltools
