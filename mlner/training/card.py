"""The model card that is saved with a user's model."""

from collections.abc import Sequence

from mlner.training.history import History


def user_card(
    language: str, labels: Sequence[str], start: str, counts: tuple[int, int], history: History
) -> str:
    """`start` says in words what the model was started from; `counts` are its train and dev sentences."""
    return f"""# An mlner model for {language}

- Labels: {", ".join(labels)}.
- Trained on {counts[0]:,} sentences, from {start}. Its settings are in `model.json`.
- Strict entity F1 is {history.best_f1:.1f} on {counts[1]:,} dev sentences.
  They also chose the epoch and scaled the scores, so expect a little less on new text.
- The folder holds words from the training data.
  If it builds on a shipped model, that model's terms apply to it too.
"""
