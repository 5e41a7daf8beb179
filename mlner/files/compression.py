"""gzip, bzip2, xz and Zstandard: read by a file's first bytes, and written by its suffix."""

import re
import sys
from importlib import import_module
from pathlib import PurePath
from typing import IO, Any, NamedTuple

# Reddit's dumps are packed with a window of 2 GB, which Zstandard refuses unless told.
_ZSTANDARD_WINDOW_LOG = 31


class Compression(NamedTuple):
    name: str
    suffix: str
    module: str
    signature: bytes

    def open(self, packed: IO[bytes]) -> Any:
        library = import_module(self.module)
        if self.suffix == ".zst":
            options = {library.DecompressionParameter.window_log_max: _ZSTANDARD_WINDOW_LOG}
            return library.open(packed, options=options)
        return library.open(packed)


_ZSTANDARD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
COMPRESSIONS = (
    Compression("gzip", ".gz", "gzip", rb"\x1f\x8b"),
    Compression("bzip2", ".bz2", "bz2", rb"BZh[1-9](1AY&SY|\x17rE8P)"),
    Compression("xz", ".xz", "lzma", rb"\xfd7zXZ\x00"),
    Compression("Zstandard", ".zst", _ZSTANDARD, rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),
)
_BY_SUFFIX = {compression.suffix: compression for compression in COMPRESSIONS}


def compression_of(start: bytes) -> Compression | None:
    return next((kind for kind in COMPRESSIONS if re.match(kind.signature, start)), None)


def without_compression(name: str) -> str:
    """`posts.csv` for `posts.csv.gz`."""
    suffix = PurePath(name).suffix
    return name.removesuffix(suffix) if suffix.lower() in _BY_SUFFIX else name


def compressed(content: bytes, path: PurePath) -> bytes:
    """`content` as the suffix of `path` asks. Pieces that were compressed apart can be joined."""
    compression = _BY_SUFFIX.get(path.suffix.lower())
    if compression is None:
        return content
    options = {"compresslevel": 4, "mtime": 0} if compression.suffix == ".gz" else {}
    return import_module(compression.module).compress(content, **options)
