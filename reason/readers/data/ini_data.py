"""Read INI as a record of its sections and of any keys above the first section. Nothing is interpolated."""

import configparser
import io
import re
from collections.abc import Mapping

from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, show
from reason.readers.file import File, Reading

# No text holds a NUL, so no section has these names.
_TOP, _UNUSED = "\0top", "\0unused"
_QUOTED = re.compile(r"""(?:"([^"\n]*)"|'([^'\n]*)')(?:[ \t]+[;#].*)?""")
_COMMENTED = re.compile(r"(?i)([-+]?[\d.]+|true|false|yes|no|on|off)[ \t]+[;#].*")
_MAYBE_COMMENTED = re.compile(r"^;|^#\s|\s[;#]")
_SYNTAX_ERROR = "not valid INI: expected [section] or key = value"


class _Parser(configparser.RawConfigParser):
    def optionxform(self, optionstr: str) -> str:
        return optionstr


def read(file: File) -> Reading:
    sections = _sections(file)
    top, defaults = sections.pop(_TOP), sections.get("DEFAULT", {})
    if not top and not sections:
        raise file.refusal("it is empty")
    if clash := top.keys() & sections.keys():
        raise file.refusal(f"{show(min(clash))} is both a key and a section; rename one")
    if len(defaults) * len(sections) > 2_000_000:
        raise file.refusal("[DEFAULT] would be copied into too many sections", code="too_large")
    return Reading(top | {name: defaults | fields for name, fields in sections.items()})


def _sections(file: File) -> dict[str, dict[str, Value]]:
    parser = _Parser(allow_no_value=True, default_section=_UNUSED)
    try:
        parser.read_file(io.StringIO(f"[{_TOP}]\n{file.text()}", newline=None))
    except configparser.DuplicateOptionError as error:
        raise file.refusal(f"the key {show(error.option)} is repeated; keep one", (error.lineno or 1) - 1) from None
    except configparser.DuplicateSectionError as error:
        raise file.refusal(f"the section {show(error.section)} is repeated", (error.lineno or 1) - 1) from None
    except configparser.ParsingError as error:
        raise file.refusal(_SYNTAX_ERROR, error.errors[0][0] - 1) from None
    except AttributeError:  # configparser raises this for an indented line below a key without a value.
        raise file.refusal(_SYNTAX_ERROR) from None
    return {name: _fields(file, dict(parser.items(name)), name == _TOP) for name in parser.sections()}


def _fields(file: File, saved: Mapping[str, str | None], is_top: bool) -> dict[str, Value]:
    for key, text in saved.items():
        # A bare word in a section is a switch, as in my.cnf. Anything else without a value is another format.
        if key[0] in '[{<"' or (text is None and (is_top or not re.fullmatch(r"[\w.-]+", key))):
            raise file.refusal(f"{_SYNTAX_ERROR}; it may be cut short, or in another format")
    return {key: _value(file, key, (text or "").strip()) for key, text in saved.items()}


def _value(file: File, key: str, text: str) -> Value:
    if found := _QUOTED.fullmatch(text) or _COMMENTED.fullmatch(text):
        return found[found.lastindex or 0]
    if "\n" not in text and _MAYBE_COMMENTED.search(text):
        message = f"{show(key)} in {file.path} ends in what may be a comment, or part of its value"
        return Undecided("ambiguous_value", message, "quote the value, or move the comment to its own line", "evidence")
    return text or None
