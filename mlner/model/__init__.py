"""Everything that prediction needs: features, the model folder and the taggers. No TensorFlow."""

import os

# ONNX Runtime reports to its makers unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
