"""Damage to a sound input. It cuts at tags, words and signs, so that most of what it makes still reaches the parser."""

import re

_PIECE = re.compile(rb"\w+|.", re.DOTALL)
_TAG_OR_LINE = re.compile(rb"<[^<>]*>|[^<\n]+\n?|.", re.DOTALL)
_AWKWARD = [
    *(bytes([byte]) for byte in b"\0\r\n \t<>\"'&%\\/*$[]{}=:#-.\xff\xc3"),
    *(text.encode() for text in ("\ufeff", "\u2028", "\u0663", "\u00b2", "\u0130", "\U0001f375", "\uffff")),
    *b"-1 0 nan inf 1e999 &#0; &#xD800; &#9999999; \\ud800 %00 %ff <!-- ]]> //[ http://[ xn--".split(),
    b"9" * 20,
    b"9" * 5000,
    b"<meta charset=utf-16>",
    b"<meta charset=utf-7>",
]


def mutate(random, seeds, pumped_bytes):
    """One input in eight has a part repeated up to `pumped_bytes`, which is how slow paths show themselves."""
    data = random.choice(seeds)
    for _ in range(random.choice([1, 1, 2, 4, 12])):
        before, part, after = cut(random, data)
        other = cut(random, random.choice(seeds))[1]
        awkward = random.choice(_AWKWARD)
        data = before + random.choice([b"", other, part + other, part * 2, awkward, part + awkward]) + after
    if random.random() < 1 / 8:
        before, part, after = cut(random, data)
        data = before + part * (pumped_bytes // max(1, len(part))) + after
    return data[: random.randint(0, len(data))] if random.random() < 0.05 else data


def cut(random, data):
    """Three parts that make up `data`, of which the middle one is short."""
    pieces = random.choice([_PIECE, _TAG_OR_LINE]).findall(data)
    start = random.randint(0, max(0, len(pieces) - 1))
    stop = start + random.choice([1, 1, 1, 2, 3, 5, 8, 20])
    return b"".join(pieces[:start]), b"".join(pieces[start:stop]), b"".join(pieces[stop:])
