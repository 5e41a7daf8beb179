import io
import json
import zipfile
from types import SimpleNamespace

import pytest

from mlner.files import DataLog
from mlner.sources.post_fields import Fields, text_paths
from mlner.sources.reading import PostReader


@pytest.fixture(scope="session")
def export(tmp_path_factory):
    """Reads bytes, text or JSON data as a file of this name."""
    folder = tmp_path_factory.mktemp("exports")

    def read(content, name="in", text_field=None, **options):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        errors = []
        log = DataLog(errors.append)
        posts = list(PostReader(Fields(text_paths(text_field)), log, **options).read([folder / name]))
        texts, ids = [post.text for post in posts], [post.id for post in posts]
        return SimpleNamespace(posts=posts, texts=texts, ids=ids, skipped=log.skipped, errors=errors)

    return read


@pytest.fixture(scope="session")
def zipped():
    def archive_of(members):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, member in members.items():
                archive.writestr(name, member if isinstance(member, str | bytes) else json.dumps(member))
        return content.getvalue()

    return archive_of
