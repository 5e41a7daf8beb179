"""Named-entity recognition for India's code-mixed social media."""

import os

import lazy_loader

from mlner.forking import delays_fork as _delays_fork

# ONNX Runtime reports to its makers unless this is set before it starts.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "0.2.0"

# The public names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = _delays_fork(__getattr__)
