"""On real PySpark, in one session."""

import json
import os
import shutil
import socket
import sys

import pytest

import mlner
from mlner.pairs import languages_folder

pytest.importorskip("pyspark")
if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
    pytest.skip("Spark needs Java", allow_module_level=True)

POSTS = ["🙏 kal Virat Kohli Mumbai mein tha", None, "", "Vijay padam Chennai la semma"]


@pytest.fixture(scope="module")
def connect_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def spark(tmp_path_factory, connect_port):
    from pyspark.sql import SparkSession

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        session = (
            SparkSession.builder.master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.plugins", "org.apache.spark.sql.connect.SparkConnectPlugin")
            .config("spark.connect.grpc.binding.address", "127.0.0.1")
            .config("spark.connect.grpc.binding.port", connect_port)
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
            .getOrCreate()
        )
        yield session
        session.stop()


@pytest.fixture
def with_entities():
    from mlner.spark import with_entities

    return with_entities


def expected(text, **options):
    if text is None:
        return None
    return [entity.to_dict() for entity in mlner.predict(text, **options).entities]


def found(frame):
    return [row.asDict(recursive=True)["entities"] for row in frame.collect()]


def test_a_batch_with_nulls_and_bad_bytes(spark, with_entities):
    values = [text and text.encode() for text in POSTS[:2]] + [b"", b"\xff Mumbai mein"]
    frame = spark.createDataFrame([(value,) for value in values], "value binary")
    results = found(with_entities(frame, "value", names={"kal": "DAY"}))
    assert results == [expected(text, names={"kal": "DAY"}) for text in [*POSTS[:3], "\ufffd Mumbai mein"]]
    assert "Mumbai" in [entity["text"] for entity in results[0]]


def test_a_model_folder_reaches_workers_that_cannot_see_it(spark, with_entities, tmp_path):
    folder = shutil.copytree(languages_folder() / "base", tmp_path / "my model")
    wanted = [expected(text, model=folder) for text in POSTS]
    frame = spark.createDataFrame([(text,) for text in POSTS], "text string")
    with_entities(frame, model=folder)
    tagged = with_entities(frame, model=folder)
    shutil.rmtree(folder)
    assert found(tagged) == wanted


def test_a_model_folder_reaches_spark_connect(spark, connect_port, with_entities, tmp_path, monkeypatch):
    from pyspark.sql.connect.session import SparkSession

    monkeypatch.setenv("SPARK_CONNECT_MODE_ENABLED", "1")
    folder = shutil.copytree(languages_folder() / "base", tmp_path / "my model")
    wanted = [expected(text, model=folder) for text in POSTS]
    session = SparkSession(f"sc://127.0.0.1:{connect_port}")
    try:
        frame = session.createDataFrame([(text,) for text in POSTS], "text string").coalesce(1)
        with_entities(frame, model=folder)
        tagged = with_entities(frame, model=folder)
        shutil.rmtree(folder)
        assert found(tagged) == wanted
    finally:
        session.stop()


def test_a_stream_restarts_from_its_checkpoint(spark, with_entities, tmp_path):
    (tmp_path / "in").mkdir()
    for first in (0, 2):
        lines = (json.dumps({"id": number, "text": POSTS[number]}) for number in (first, first + 1))
        (tmp_path / "in" / f"{first}.json").write_text("\n".join(lines))
        posts = spark.readStream.schema("id int, text string").json(str(tmp_path / "in"))
        writer = with_entities(posts).writeStream.option("checkpointLocation", str(tmp_path / "checkpoint"))
        writer.trigger(availableNow=True).start(str(tmp_path / "out")).awaitTermination()
    assert found(spark.read.parquet(str(tmp_path / "out")).orderBy("id")) == list(map(expected, POSTS))


def test_mistakes_are_caught_on_the_driver(spark, with_entities):
    frame = spark.createDataFrame([("Goa", "x")], "text string, entities string")
    with pytest.raises(mlner.InputError, match="output="):
        with_entities(frame)
    with pytest.raises(mlner.ModelError, match="Unknown model"):
        with_entities(frame, output="names", model="xx")
