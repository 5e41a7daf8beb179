"""How a network is trained, and the named choices of shape and training."""

from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from mlner.errors import InputError, check_minimum, option
from mlner.model.architecture import Architecture

# The shipped base's shape, so that a switch changes only what it names. `Architecture`'s own defaults are
# what stored models mean by a missing field.
DEFAULT_SHAPE = Architecture(
    piece_spellings=1, max_characters=12, encoder_widths=(256, 64), word_filters=64, lstm_units=32
)


@dataclass(frozen=True)
class Settings:
    architecture: Architecture = DEFAULT_SHAPE
    seed: int = 0
    epochs: int = 20
    patience: int = 6
    # With "epochs", all of them are run and the last is kept.
    stop_on: Literal["f1", "loss", "epochs"] = "f1"
    dev_share: float = 0.1
    batch_size: int = 32
    learning_rate: float = 0.002
    # The rate falls in a line to this share of itself by the last epoch.
    final_rate: float = 0.1
    # Adagrad's rate for the hashed table. At 0 the table is frozen.
    table_rate: float = 0.05
    table_rows: int = 2**17
    table_width: int = 64
    margin: float = 1.0
    dropout: float = 0.25
    # The share of hashed features dropped, and of words that lose them all and are read as UNK.
    feature_dropout: float = 0.3
    word_dropout: float = 0.15
    # Changed copies of the training sentences in each epoch, as a share of them.
    augment: float = 0.5
    # The package's own posts in each epoch, when the data has other types than the starting model.
    rehearsal: int = 1500
    average_weights: bool = True
    # Entries seen once are left to UNK, unless `vocabulary_share` says how many to keep.
    vocabulary_share: float | None = None
    vocabulary_limit: int = 50_000
    # Start the word and character tables from word2vec on the training text.
    word2vec: bool = False

    def changed(self, **changes: Any) -> "Settings":
        """A copy with other values for any of its own or its architecture's fields."""
        shape_names, own_names = ({item.name for item in fields(kind)} for kind in (Architecture, Settings))
        if unknown := sorted(set(changes) - shape_names - own_names):
            raise InputError(
                f"Unknown setting {unknown[0]!r}. Use: {', '.join(sorted(shape_names | own_names))}."
            )
        shape = replace(self.architecture, **{name: changes[name] for name in shape_names & set(changes)})
        own: dict[str, Any] = {name: changes[name] for name in own_names & set(changes)}
        return replace(self, **{"architecture": shape, **own})

    def to_dict(self) -> dict[str, Any]:
        """For the model folder, which keeps the architecture on its own."""
        return {item.name: getattr(self, item.name) for item in fields(self) if item.name != "architecture"}

    def __post_init__(self) -> None:
        for name in ("epochs", "patience", "batch_size"):
            check_minimum(name, getattr(self, name), 1)
        for name in ("seed", "rehearsal"):
            check_minimum(name, getattr(self, name), 0)
        # The most that NumPy's legacy generator takes, which gensim and scikit-learn use.
        if self.seed >= 2**32:
            raise InputError(f"{option('seed', self.seed)} is invalid. Use less than {2**32}.")


# FIRE 2018's 2CNN+BiLSTM. `max_characters` is set from the data, to twice the mean word length.
PAPER = Settings(
    Architecture(
        crf=False,
        hashed_features=False,
        pretrained=False,
        normal_forms=False,
        word_width=100,
        graphemes=True,
        character_width=50,
        character_filters=(20, 11),
        character_kernel=5,
        encoder_widths=(),
        word_filters=10,
        word_kernel=5,
        lstm_units=300,
        decoder_widths=(100, 100),
    ),
    epochs=25,
    patience=2,
    stop_on="loss",
    dev_share=0.2,
    learning_rate=0.001,
    final_rate=1.0,
    margin=0.0,
    dropout=0.0,
    word_dropout=0.0,
    augment=0.0,
    average_weights=False,
    vocabulary_share=0.75,
    word2vec=True,
)
NETWORK_PRESETS = {"default": Settings(), "paper": PAPER}
PRESETS = [*NETWORK_PRESETS, "crf"]
