"""Learns a normaliser's rewrite rules from words that are known to be the same."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from operator import eq
from statistics import fmean

from mlner_preprocessing import Normalizer
from mlner_preprocessing.normalizer import Rule

_CANDIDATES_PER_ROUND = 120
_RULES_PER_ROUND = 8
_MAX_RULE_LENGTH = 4
# Each chat spelling stands for a very frequent word.
_CHAT_WEIGHT = 3


def learn_rules(
    pairs: Sequence[tuple[str, str]],
    chat: Sequence[tuple[str, str]],
    common: Sequence[str],
    start: Normalizer,
    *,
    collision_cost: float = 2.0,
    rounds: int = 10,
) -> list[Rule]:
    """`start`'s rules, then those that join (native, romanised) `pairs` and (standard, chat) spellings.

    Greedy: the edits between keys that still differ propose rules. A rule is kept if the share of
    pairs it joins outweighs `collision_cost` times the share of different native words it joins,
    in the lexicon and among the `common` words of running text.
    """
    joined = [*pairs, *list(chat) * _CHAT_WEIGHT]
    sides = [
        [native for native, _ in joined],
        [typed for _, typed in joined],
        sorted({native for native, _ in pairs}),
    ]
    sides.append(list(common))
    texts = [f"<{'><'.join(start.many(side))}>" for side in sides]
    rules = list(start.rules)

    def merit(rule: Rule) -> float:
        left, right, *distinct = (text.replace(*rule).split("><") for text in texts)
        kept_apart = fmean(len(set(keys)) / len(keys) for keys in distinct)
        return sum(map(eq, left, right)) / len(left) + collision_cost * kept_apart

    for _ in range(rounds if pairs else 0):
        best = merit(("", ""))
        ranked = sorted(_candidates(texts[0], texts[1]), key=merit, reverse=True)
        for rule in ranked[:_RULES_PER_ROUND]:
            if (gained := merit(rule)) > best + 5 / len(joined):
                best = gained
                rules.append(rule)
                texts = [text.replace(*rule) for text in texts]

    # A chat spelling that no general rule explains gets one of its own.
    for standard, typed in chat:
        wanted, found = Normalizer(rules).many([standard, typed])
        if wanted != found:
            rules.append((f"<{found}>", f"<{wanted}>"))
    return rules


def agreement(normalizer: Normalizer, pairs: Sequence[tuple[str, str]]) -> tuple[float, float]:
    """Percentages: of pairs with one key, and of different native words that share theirs with another."""
    natives, typed = zip(*pairs, strict=True)
    same = sum(map(eq, normalizer.many(natives), normalizer.many(typed)))
    counts = Counter(normalizer.many(sorted(set(natives))))
    return 100 * same / len(pairs), 100 * sum(
        count for count in counts.values() if count > 1
    ) / counts.total()


def _candidates(left_text: str, right_text: str) -> list[Rule]:
    proposed: Counter[Rule] = Counter()
    for left_key, right_key in zip(left_text[1:-1].split("><"), right_text[1:-1].split("><"), strict=True):
        if left_key == right_key:
            continue
        left, right = f"<{left_key}>", f"<{right_key}>"
        edits = [edit for edit in SequenceMatcher(None, left, right).get_opcodes() if edit[0] != "equal"]
        for _, start, end, other_start, other_end in edits if len(edits) <= 2 else ():
            for before, after in ((0, 0), (1, 0), (0, 1), (1, 1)):
                one, other = (
                    left[max(start - before, 0) : end + after],
                    right[max(other_start - before, 0) : other_end + after],
                )
                # Towards the shorter spelling, so that keys never grow.
                old, new = sorted((one, other), key=lambda side: (-len(side), side))
                if len(old) <= _MAX_RULE_LENGTH and all(old.count(edge) == new.count(edge) for edge in "<>"):
                    proposed[old, new] += 1
    return [rule for rule, _ in proposed.most_common(_CANDIDATES_PER_ROUND)]
