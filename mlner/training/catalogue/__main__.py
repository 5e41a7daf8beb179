"""`python -m mlner.training.catalogue [DATA]` indexes the catalogue, and with DATA learns its other files."""

import argparse
import json
from pathlib import Path

from mlner.files import write_file
from mlner.names.catalogue import index_catalogue, pack_index
from mlner.names.data import ENDINGS, INDEX, ORDINARY_WORDS, SOUNDS, path_of
from mlner.pairs import known_pairs
from mlner.training.catalogue.endings import ending_table
from mlner.training.catalogue.words import learn_sounds, ordinary_words, plain_names, read_aliases
from mlner.training.shipped.data_folder import DataFolder
from mlner.training.shipped.training_data import TrainingData


def learn(path: Path) -> None:
    data = TrainingData(DataFolder(path), known_pairs(), ())
    examples, aliases = data.labelled + data.corpora, read_aliases(path)
    lexicon = [words for pair in data.pairs for words in data.folder.lexicon(pair)]
    write_file(path_of(SOUNDS), json.dumps(learn_sounds(aliases)) + "\n")
    write_file(path_of(ENDINGS), ending_table(examples, plain_names(path, aliases)))
    write_file(path_of(ORDINARY_WORDS), ordinary_words(examples, lexicon))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="the data folder, as in docs/models.md")
    if folder := parser.parse_args().data:
        learn(folder)
    write_file(path_of(INDEX), pack_index(index_catalogue()))
