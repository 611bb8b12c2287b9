"""Random edits to words, bytes, XML and JSON."""

import json
import re
from typing import NamedTuple

ODD_VALUES = [
    *["", " ", "0", "-1", "1", "2", "65", "70000", "99999999999", "9" * 400, "9" * 5_000, "1e999", "1e99999999", "1.5"],
    *[
        "NaN",
        "inf",
        "-0",
        "²",
        "٣",
        "true",
        "false",
        "x",
        "..",
        "/",
        "1_0",
        "\n",
        "\u2028",
        "\x85",
        "⸢1⸣",
        "\U0001f600",
    ],
]
_ODD_JSON = [None, True, 0, -1, 1.5, 10**30, [], {}, [[]], [None], [1], {"0": 1}, "\ud800", "\0", "\f1\f", *ODD_VALUES]
_ODD_BYTES = ["\0", "\1", "\x7f", "\x80", "\xff", "\xff\xff\xff\xff", "\xff\xff\xff\x7f", "\0\0\0\0", "\0\0\0\x80"]
_TOKEN = re.compile(r"(?s)\d+|[^\W\d]+|.")
_TAG = re.compile(r"<(/?)[\w:-]+[^<>]*?(/?)>")


def of_tokens(text, words, rng):
    tokens = _TOKEN.findall(text) or [""]
    at, new = rng.randrange(len(tokens)), rng.choice(rng.choice([words, words, tokens]))
    before, after = rng.choice(
        [(new, ""), (f"{new} ", tokens[at]), (tokens[at], f" {new}"), (tokens[at], new), ("", "")]
    )
    return "".join([*tokens[:at], before, after, *tokens[at + 1 :]])


def of_bytes(text, rng):
    """`text` has one character for each byte."""
    at = rng.randrange(len(text) + 1)
    flipped = "".join(chr(ord(old) ^ 1 << rng.randrange(8)) for old in text[at : at + 1])
    new = rng.choice([flipped, flipped, chr(rng.randrange(256)), rng.choice(_ODD_BYTES)])
    return text[:at] if rng.random() < 0.03 else text[:at] + new + text[at + len(new) :]


def elements(text):
    """Each as the spans of its opening and its closing tag, which are the same for an empty one."""
    opened, found = [], []
    for tag in _TAG.finditer(text):
        if tag[2]:
            found.append((tag.span(), tag.span()))
        elif not tag[1]:
            opened.append(tag.span())
        elif opened:
            found.append((opened.pop(), tag.span()))
    return found


def of_xml(text, words, rng):
    """Changes a value, or drops, copies, empties or wraps an element, so that the result mostly still parses."""
    values = list(re.finditer(r'(?<==")[^"]*(?=")|(?<=>)[^<>]+(?=<)', text))
    if not (values and (found := elements(text))):
        return of_tokens(text, words, rng)
    if rng.random() < 0.5:
        old, new = rng.choice(values), rng.choice([rng.choice(ODD_VALUES), rng.choice(values)[0], rng.choice(words)])
        return text[: old.start()] + new + text[old.end() :]
    (start, inside), (closing, end) = rng.choice(found)
    opening, other = rng.choice(found)
    whole, donor = text[start:end], text[opening[0] : other[1]]
    wrapped = text[slice(*opening)] + whole + text[slice(*other)]
    emptied = text[start:inside] + text[closing:end]
    bare = re.sub(r' (?!xmlns)[\w:-]+="[^"]*"', "", whole, count=1)
    return text[:start] + rng.choice(["", whole * 2, donor, whole + donor, wrapped, emptied, bare]) + text[end:]


def of_json(text, words, rng):
    try:
        root = [json.loads(text)]
    except (ValueError, RecursionError):
        return of_tokens(text, words, rng)
    places = [(root, 0)]
    for holder, key in places:
        if isinstance(inner := holder[key], dict | list):
            places += [(inner, each) for each in (inner if isinstance(inner, dict) else range(len(inner)))]
    (holder, key), (donor, other) = rng.choice(places), rng.choice(places)
    if isinstance(old := holder[key], str) and rng.random() < 0.6:
        holder[key] = (of_xml if old.startswith("<") else of_tokens)(old, words, rng)
    elif holder is not root and rng.random() < 0.3:
        old = holder.pop(key)
        if isinstance(holder, dict) and rng.random() < 0.5:
            holder[rng.choice(ODD_VALUES)] = old
    else:
        holder[key] = json.loads(json.dumps(rng.choice([rng.choice(_ODD_JSON), donor[other]])))
    return json.dumps(root[0])


class Growth(NamedTuple):
    """The second and the fourth of these parts are repeated."""

    before: str
    repeated: str
    middle: str
    closing: str
    after: str

    def to(self, size):
        times = size // len(self.repeated + self.closing)
        return self.before + self.repeated * times + self.middle + self.closing * times + self.after


def growth_of(text, words, rng):
    """Of an element, of its nesting, of a few tokens, or of words that the text did not have."""
    if (found := elements(text)) and rng.random() < 0.6:
        (start, inside), (closing, end) = rng.choice(found)
        if inside <= closing and rng.random() < 0.2:
            return Growth(text[:start], text[start:inside], text[inside:closing], text[closing:end], text[end:])
        return Growth(text[:start], text[start:end], "", "", text[end:])
    tokens = _TOKEN.findall(text) or [" "]
    at = rng.randrange(len(tokens))
    own, new = tokens[at : at + rng.choice([1, 2, 3, 6, 20])], rng.choices([*words, *" " * (len(words) // 4)], k=2)
    repeated = "".join(rng.choice([own, own, new[:1], new, [new[0], " "]])) or " "
    return Growth("".join(tokens[:at]), repeated, "", "", "".join(tokens[at:]))
