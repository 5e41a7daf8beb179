"""The shape of a network: which layers it has, and how wide."""

from dataclasses import dataclass
from typing import Literal, get_args

from mlner.errors import InputError

Characters = Literal["cnn", "bilstm", "none"]
Recurrence = Literal["bilstm", "lstm", "none"]

_MAX_WIDTH_TO_DOUBLE = 192


@dataclass(frozen=True)
class Architecture:
    # The switches of the ablation ladder.
    characters: Characters = "cnn"
    word_cnn: bool = True
    recurrence: Recurrence = "bilstm"
    crf: bool = True
    hashed_features: bool = True
    pretrained: bool = True

    # Whether the word vocabulary holds normal forms, or words as they are spelt.
    normal_forms: bool = True
    # SentencePiece reads a word in lower case and in Latin title case, or only in one of them.
    piece_spellings: Literal[1, 2] = 2
    word_width: int = 32
    graphemes: bool = False
    max_characters: int = 16
    character_width: int = 16
    character_filters: tuple[int, ...] = (32,)
    character_kernel: int = 3
    # Dense layers over a word's inputs. With none, the network is wired as in the FIRE 2018 paper.
    encoder_widths: tuple[int, ...] = (128,)
    word_filters: int = 128
    word_kernel: int = 3
    lstm_units: int = 64
    decoder_widths: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        for name, choices in (("characters", get_args(Characters)), ("recurrence", get_args(Recurrence))):
            if getattr(self, name) not in choices:
                raise InputError(
                    f"{name} cannot be {getattr(self, name)!r}. Use one of: {', '.join(choices)}."
                )
        # JSON gives lists.
        for name in ("character_filters", "encoder_widths", "decoder_widths"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        if self.word_cnn and self.residual and self.word_filters != self.encoder_widths[-1]:
            raise InputError(
                f"word_filters is {self.word_filters}, but the word CNN adds to its input of "
                f"{self.encoder_widths[-1]}. Make it equal to the last of encoder_widths."
            )

    @property
    def residual(self) -> bool:
        """Whether the word CNN adds to its input and also feeds the output layer."""
        return bool(self.encoder_widths)

    @property
    def can_double(self) -> bool:
        """Whether training may add a side network. Each one doubles the width, so there is a limit."""
        return self.residual and not self.decoder_widths and self.word_filters <= _MAX_WIDTH_TO_DOUBLE

    @property
    def directions(self) -> int:
        return {"none": 0, "lstm": 1, "bilstm": 2}[self.recurrence]
