"""Taking the JSON out of a reply. Wrapping is forgiven, but broken JSON is never mended."""

import re
from typing import Any

from reason.readers.data.json_data import parse_text

_THINKING = r"(?is)\A\s*(?:<(think|thinking|reasoning)>.*?</\1>|[^{\[`]*?</think>)"


def reply_data(text: str) -> Any:
    """Raises InputError if the reply is not JSON, or does not hold exactly one fenced block of it."""
    text = re.sub(_THINKING, "", text).strip()
    if (
        not text.startswith(("{", "["))
        and len(parts := re.split(r"(?m)(?:^|(?<=\s))```(?:jsonc?|JSON)?|```\s*$", text)) == 3
    ):
        text = parts[1]
    return parse_text(text, "the reply")


def closed(**properties: dict[str, Any]) -> dict[str, Any]:
    """An object's schema in the small form that every provider takes: closed, with each field required."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def list_of(item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


TEXT = {"type": "string"}
