"""Taking the JSON out of a reply. Wrapping is forgiven, but broken JSON is never mended."""

import re
from typing import Any

from reason.readers.json_text import parse_text

_THINKING = r"(?is)\A\s*(?:<(think|thinking|reasoning)>.*?</\1>|[^{\[`]*?</think>)"


def reply_data(text: str) -> Any:
    """Raises InputError if the reply is not JSON, or does not hold exactly one fenced block of it."""
    text = re.sub(_THINKING, "", text).strip()
    if not text.startswith(("{", "[")):
        # A fence on a line of its own cannot be inside a JSON string, which has no line ends.
        alone = re.split(r"(?m)^[ \t]*```(?:jsonc?|JSON)?[ \t\r]*$", text)
        whole = re.fullmatch(r"(?s)```(?:jsonc?|JSON)?\s*([{\[].*[}\]])\s*```", text)
        parts = alone if len(alone) == 3 else re.split(r"(?m)(?:^|(?<=\s))```(?:jsonc?|JSON)?|```\s*$", text)
        text = parts[1] if len(parts) == 3 else whole[1] if whole else text
    return parse_text(text, "the reply")


def closed(**properties: dict[str, Any]) -> dict[str, Any]:
    """An object's schema in the small form that every provider takes: closed, with each field required."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def list_of(item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


TEXT = {"type": "string"}
