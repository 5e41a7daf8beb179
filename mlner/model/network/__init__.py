"""The network at prediction time: word features and ONNX Runtime."""
