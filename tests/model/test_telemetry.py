import os
import subprocess
import sys

import mlner


def test_importing_mlner_switches_telemetry_off_before_onnx_runtime_starts():
    code = "import mlner, os, sys; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    result = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert result.stdout.split() == ["1", "False"]


def test_telemetry_is_switched_off_in_a_runtime_that_has_started_already(stored_model, monkeypatch):
    import onnxruntime

    events = []
    start_session = onnxruntime.InferenceSession.__init__

    def record_session(*arguments, **options):
        events.append("session")
        start_session(*arguments, **options)

    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: events.append("off"))
    monkeypatch.setattr(onnxruntime.InferenceSession, "__init__", record_session)
    mlner.load(stored_model("network-1"))
    assert events[:2] == ["off", "session"]
