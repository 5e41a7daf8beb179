"""Sentences as many published data sets have them: stripped of punctuation, even inside links."""

import re
import string
from dataclasses import replace
from random import Random

from mlner.tags import Span
from mlner.training.examples import Example
from mlner_preprocessing import Kind, kind_of

# The words that are left of these name no company.
_LINKS = (
    "pic.twitter.com/", "https://t.co/", "https://twitter.com/i/web/status/", "http://fb.me/", "bit.ly/",
    "https://www.facebook.com/", "https://youtu.be/", "www.youtube.com/watch?v=", "instagram.com/p/",
)  # fmt: skip
_ADD_LINK, _KEEP_SLASHES, _KEEP_SIGNS = 0.4, 0.5, 0.5
_ID_LETTERS, _ID_LENGTH = string.ascii_letters + string.digits, 10


def stripped(example: Example, random: Random) -> Example:
    """Some sentences get a link first, since few of ours have one."""
    words = list(example.words)
    if random.random() < _ADD_LINK:
        words.append(random.choice(_LINKS) + "".join(random.choices(_ID_LETTERS, k=_ID_LENGTH)))
    in_link = r"[^\W_]+|/" if random.random() < _KEEP_SLASHES else r"[^\W_]+"
    keep_signs = random.random() < _KEEP_SIGNS
    kept: list[str] = []
    starts = [0]
    for word in words:
        kind = kind_of(word)
        if kind is Kind.URL:
            kept += re.findall(in_link, word)
        elif kind is Kind.HASHTAG and not keep_signs:
            kept.append(word[1:])
        elif kind not in (Kind.PUNCTUATION, Kind.EMOJI):
            kept.append(word)
        starts.append(len(kept))
    spans = [Span(starts[start], starts[end], label) for start, end, label in example.spans]
    if not kept or any(start == end for start, end, _ in spans):
        return example
    return replace(example, words=kept, spans=spans)
