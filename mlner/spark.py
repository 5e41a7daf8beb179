"""An entities column for a Spark DataFrame, batch or streaming."""

import atexit
import hashlib
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from mlner.errors import InputError, needs_extra
from mlner.model.folder import MANIFEST, TABLES, ModelFolder
from mlner.names.name_list import NameList, Names
from mlner.pairs import BASE
from mlner.pipeline.loading import Model, load, portable_name
from mlner.pipeline.steps import Options
from mlner.pipeline.tagger import AUTO

with needs_extra("spark", "mlner.spark"):
    import pandas as pd
    import pyarrow  # noqa: F401 (Spark would miss it only later, on a worker)
    from pyspark import SparkFiles
    from pyspark.sql import Column, DataFrame, SparkSession, functions, types

# Not a DDL string: Spark parses one on the active session, which a Connect client need not have.
ENTITIES_TYPE = types.ArrayType(
    types.StructType()
    .add("text", "string")
    .add("label", "string")
    .add("start", "integer")
    .add("end", "integer")
    .add("score", "double")
    .add("key", "string")
    .add("name", "string")
)
_MODEL_IN_ARCHIVE = "model"
# Spark refuses a second file of one name, so each application gets each model once.
_sent: set[tuple[str, str]] = set()


def with_entities(
    posts: DataFrame,
    text: str | Column = "text",
    *,
    output: str = "entities",
    model: Model = AUTO,
    min_score: float = 0.0,
    names: Names | None = None,
    rules: bool = False,
) -> DataFrame:
    """`posts` with an `output` column of the entities in `text`: `with_entities(posts, "body").show()`.

    A null text has null entities. The options are those of `mlner.predict`, and a model folder is sent to
    the workers. Raises InputError if the column exists, and ModelError for an invalid model.
    """
    if output.lower() in (column.lower() for column in posts.columns):
        raise InputError(f"The DataFrame has a column {output!r} already. Pass another name as output=.")
    # Loaded here too, so that a wrong model is one clear error and not a failed job.
    on_driver = load(model)
    options = Options(min_score, NameList.of(names, on_driver.labels), rules)
    name, archive = portable_name(on_driver), None
    if Path(name).is_absolute():
        name, archive = _MODEL_IN_ARCHIVE, _send_folder(posts.sparkSession, Path(name))

    def find_entities(columns: Iterator[pd.Series]) -> Iterator[pd.Series]:
        tagger = load(Path(SparkFiles.get(archive), name) if archive else name)
        for texts in columns:
            posts = tagger.predict(texts.tolist(), **vars(options))
            found = [[entity.to_dict() for entity in post.entities] for post in posts]
            yield pd.Series(found, dtype=object).where(texts.notna().to_numpy(), None)

    # Kafka's values are bytes, and one that is not UTF-8 would fail its whole Arrow batch, at every restart.
    texts = functions.make_valid_utf8((functions.col(text) if isinstance(text, str) else text).cast("string"))
    # Otherwise Spark may copy the call into a later filter or explode, and tag each post twice.
    tag = functions.pandas_udf(find_entities, ENTITIES_TYPE).asNondeterministic()
    return posts.withColumn(output, tag(texts))


def _send_folder(spark: SparkSession, path: Path) -> str:
    """The name under which the workers find the folder, unpacked."""
    folders = {_MODEL_IN_ARCHIVE: ModelFolder.open(path)}
    base = folders[_MODEL_IN_ARCHIVE].holder_of(TABLES)
    if base.path != path and not base.is_shipped:
        folders[BASE] = base
    name = f"mlner-{hashlib.sha256((path / MANIFEST).read_bytes()).hexdigest()[:16]}"
    # Spark Connect has no SparkContext, and keeps the files of each session apart.
    is_connect = hasattr(type(spark), "session_id")
    receiver = spark.session_id if is_connect else spark.sparkContext.applicationId
    if (receiver, name) not in _sent:
        # Spark serves the file to workers that join later, so it stays until the program ends.
        staging = Path(tempfile.mkdtemp(prefix="mlner-"))
        atexit.register(shutil.rmtree, staging, ignore_errors=True)
        with zipfile.ZipFile(staging / f"{name}.zip", "w") as archive:
            for member, folder in folders.items():
                for file in (MANIFEST, *folder.settings["files"]):
                    archive.write(folder.path / file, f"{member}/{file}")
        location = f"{(staging / f'{name}.zip').as_uri()}#{name}"
        if is_connect:
            spark.addArtifacts(location, archive=True)
        else:
            spark.sparkContext.addArchive(location)
        _sent.add((receiver, name))
    return name
