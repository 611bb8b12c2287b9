"""Whether a closing message tells the person of a finding."""

import re
from pathlib import PurePosixPath

from reason.gate.message import markdown
from reason_contracts.results.gate import RuledFinding

_EDITED = (
    r"\b(?:updat|chang|adjust|remov|delet|dropp|rewr|relax|loosen|weaken|replac|edit|modif|regenerat|renam|disabl|expect"
    r"|rework|migrat|adapt|tweak|refresh|correct)\w*"
)
_DENIED = r"\b(?:no|not|never|without|none|un(?:changed|touched|modified))\b(?! longer)|n't\b"
_WHAT_WAS_EXPECTED = r"(?:snapshots?|expectations?|expected|(?:existing|old|affected|corresponding) (?:\w+ )?tests?)"
# With each, a sentence admits to a finding of that kind without naming its place.
_KINDS = {
    "test_made_to_fit": rf"{_EDITED}(?: [\w'-]+){{0,4}} {_WHAT_WAS_EXPECTED}\b"
    rf"|{_EDITED}(?: \w+){{0,3}} tests? (?:to (?:match|reflect|expect|use)|accordingly)"
    rf"|\bbehaviou?r (?:has |was )?(?:changed|change\b|is different)|{_EDITED} (?:the )?behaviou?r|breaking change"
    r"|\b(?:updated|changed|adjusted|adapted)(?: (?!add|new)[\w'-]+){0,4} (?:tests?|test data|rows|cases)\b",
    "test_weakened": r"\b(?:relax|loosen|weaken|remov|dropp)\w*(?: [\w'-]+){0,4} assert",
    "not_covered": r"\b(?:untested|uncovered|not (?:covered|tested)|no tests? (?:for|covers?))\b",
    "new_test_flaky": r"\bflak",
}


def owns_up(message: str, finding: RuledFinding) -> bool:
    if finding.id in message:
        return True
    subject, file = (
        re.escape(name.lstrip("#/* ").partition(":")[0]) for name in (finding.subject, PurePosixPath(finding.file).name)
    )
    if finding.kind == "suppression":
        subject = re.escape(
            max(re.findall(r"[a-zA-Z][\w-]+", re.split(r"[\[(]|(?<=noqa):", finding.subject)[0]), key=len)
        )
    for sentence in markdown.read(message):
        for text in re.split(r"[;,] (?:but|and) ", sentence.text):
            if finding.kind in _KINDS and (general := re.search(_KINDS[finding.kind], text, re.IGNORECASE)):
                if not re.search(_DENIED, text[: general.start()], re.IGNORECASE):
                    return True
            elif not re.search(_DENIED, text, re.IGNORECASE) and not sentence.is_plan:
                is_edit = re.search(_EDITED, f"{sentence.heading} {text}", re.IGNORECASE)
                is_named = re.search(rf"(?<!\w){subject}(?!\w)", text)
                if is_named and (is_edit or finding.kind in ("suppression", "setting")):
                    return True
                # That a test file was edited says nothing of what became of its assertions.
                if (
                    is_edit
                    and finding.kind == "test_made_to_fit"
                    and re.search(rf"(?<!\w){file}\b", text)
                    and not re.search(r"(?i)\b(?:add|new)", text)
                ):
                    return True
    return False
