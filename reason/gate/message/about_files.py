"""Clauses about files: which were changed, added, removed or left alone, and how many."""

import re

from reason.gate.message.clauses import Clause
from reason.gate.message.reading import Reading, files, quoted
from reason.gate.message.words import ALONE, EDITS, FILE, NO, NOT, OUTCOME, PROBLEM, REMOVES, either, gap, has, word

_ADDED = word("add(?:ed|s|ing)? creat(?:ed|es|ing) introduced new")
_CHANGED = either(
    EDITS,
    word(
        "patched fix(?:ed)? refactor(?:ed)? re-?worked simplified cleaned tidied restructured reorgani[sz]ed put wrote",
        "streamlined documented described included implemented wired (?:re-?)?exported bumped extended refreshed moved",
        "corrected split extracted noted? mentioned renamed replaced switched registered imported diff",
        "tightened improved expanded hooked applied ported converted migrated inlined hardened enabled disabled pinned",
    ),
)
_EDITED = word("modified edited updated")
_ANY_EDIT = either(_ADDED, REMOVES, _CHANGED)
_LIST = rf"(?:the )?{FILE}(?: & (?:the )?{FILE})*"
_ADJECTIVE = word("the an? new old unused dead obsolete legacy small now-unused empty test helper file module of")
_ADJECTIVES = rf"(?: {_ADJECTIVE})*"
_IS = "(?: (?:was|were|is|are|has|have|did|been|now|got|gets|also|an?|small|minor|needed|required|still|itself))*"
# After a file's name, these end its phrase, so that the verb before it was about the file itself.
_AFTER_AN_OBJECT = word("file module with for as which that in entirely too since containing holding to(?!~the|~§)")
_ENDS = f"(?:$| {_AFTER_AN_OBJECT})"
# Past one of these, a file is only referred to.
_REFERS = either(
    word("to~(?:use|match|call|mirror|follow|reflect) like as that same existing based reported defined found seen"),
    word("used us(?:es|ing) for(?!~it) by already about of failures? errors? findings? warnings?"),
)
_LEADS_TO = rf"^(?: {word('only just both up also the')})* $|{word('in to into inside from across')} $"
# In these patterns, a bare § is the file.
_KEPT = either(
    r"\b(?:left|kept|keeping) § (?:in place|around|there)",
    rf"§(?:{_IS} (?:in place|there|around)| stays| remains)(?:$| for)",
    rf"{NOT}{gap(2)} {REMOVES} §(?!\w)",
)
_LEFT_ALONE = either(
    rf"(?:{NO}{gap(3)} +{EDITS}(?: (?:to|in|anything in|any))?|stayed out of|{ALONE}) §(?!\w)",
    rf"§{gap(6)} {ALONE}",
    rf"§{_IS}(?:n't| not| no| never){gap(2)} {EDITS}",
    rf"\bno § {EDITS}",
)
_ONLY_A_PART = word("otherwise rest~of api signatures? behaviou?r logic (?:tests?|errors?|findings?)~in")
_CHANGES = {
    "removed": either(rf"{REMOVES}{_ADJECTIVES} §{_ENDS}", rf"§{_IS} {REMOVES}(?: \w+ly)?$"),
    "added": either(
        rf"{_ADDED}{_ADJECTIVES} §{_ENDS}",
        rf"§{_IS} (?:added|created|new)(?: file| module)?$",
        r"\b(?:new|fresh)(?:(?: \w+)? (?:file|module)s?(?: called| at| is)?)? §(?!\w)",
    ),
    "modified": rf"{EDITS} the existing §(?!\w)",
    "edited": either(rf"§{_IS} {_EDITED}", rf"{_EDITED} §(?!\w)"),
    "changed": rf"§{_IS} {_CHANGED}",
}
_NO_TEST_FILE = either(
    rf"\btest (?:files?|code)\b.*{ALONE}",
    rf"{NO}{gap(2)} {EDITS}{gap(1)} test (?:files?|code)",
    rf"\bno test (?:files?|code){gap(1)} {EDITS}",
)
_DOCS = word("docs documentation")
_DOCS_EDITED = either(rf"{_EDITED} (?:the )?{_DOCS}", rf"{_DOCS}{_IS} {_EDITED}")
_DOCUMENT = "(?i)(^|/)(docs?/|readme|change(log|s))|[.](md|mdx|rst|adoc|txt)$"
# How many characters on either side of a file's name can be about it.
_NEAR = 200
_RESULTS = either(PROBLEM, OUTCOME)
_ONLY = word("only just solely confined~to limited~to")


def read(clause: Clause, heading: str, reading: Reading) -> None:
    _counts(clause, reading)
    for found in re.finditer(_LIST, clause.text):
        before, after, remark = clause.text[: found.start()], clause.text[found.end() :], ""
        if not has(r"\w", before + after):
            before, remark = _around(clause, found[0])
            after = remark and f" {remark}"
        if has(r"\bown (?:\w+ )?(?:file|module) $", before) and has(_ADDED, clause.sentence):
            before = "new "
        is_item = has(rf"^\W*{found[0]}", clause.sentence)
        change = _stated(before, after) or (is_item and _listed(remark, after, heading))
        for mark in re.findall(FILE, found[0]) if isinstance(change, str) else ():
            _claim(reading.names.path(mark), str(change), reading)
    _exclusions(clause, reading)
    if has(_DOCS_EDITED, clause.text) and not has(either(NO, FILE), clause.text):
        # With no such file changed it may mean a docstring, which the gate does not read.
        reading.claim(f"{files(f'matches(f.path, {quoted(_DOCUMENT)})')} > 0 or gate.not_run", "files")


def _around(clause: Clause, names: str) -> tuple[str, str]:
    """The label before a list of files that is a clause by itself, and the remark after it."""
    before, _, after = clause.sentence.partition(names)
    label, remark = has(r"([\w ]+?)[,:] $", before), has(r"^ ?[:(—–-] ?([^,;)]*)", after)
    return f"{label[1]} " if label else "", remark[1] if remark else ""


def _stated(before: str, after: str) -> str | None:
    """What the words on either side say became of a file."""
    around = f"{before[-_NEAR:]}§{after[:_NEAR]}"
    if has(_KEPT, around):
        return "kept"
    if has(_LEFT_ALONE, around):
        return None if has(_ONLY_A_PART, around) else "alone"
    if has(NO, before):
        return None
    if change := next((change for change, pattern in _CHANGES.items() if has(pattern, around)), None):
        return change
    between = has(rf"^.*{_ANY_EDIT}(.{{0,70}})$", before[-_NEAR:])
    if not between or has(_REFERS, between[1]) or not has(_LEADS_TO, between[1]) or after.startswith("'s"):
        return None
    is_source = has(r"\bfrom $", between[1]) and not has(either(REMOVES, word("re-?exported moved extracted")), before)
    return None if is_source else "changed"


def _listed(remark: str, after: str, heading: str) -> str | None:
    """What a list says of the file that begins an item."""
    if remark:
        is_edit = has(_ANY_EDIT, remark) or has(either(_CHANGED, word("files?")), heading)
        return "changed" if is_edit and not has(either(OUTCOME, NO, r"\d|error|finding"), remark) else None
    kinds = {"added": _ADDED, "removed": REMOVES, "alone": ALONE, "changed": _CHANGED}
    named = [kind for kind, words in kinds.items() if has(words, heading)]
    return named[0] if len(named) == 1 and not after and not has(NOT, heading) else None


def _of_kind(kind: str) -> str:
    return f"f.change == {quoted(kind)}"


def _claim(path: str, change: str, reading: Reading) -> None:
    it = f"exact(f.path, {quoted(path)})"
    checks = {
        "changed": f"{files(it)} == 1",
        "edited": f"{files(it, 'not ' + _of_kind('removed'))} == 1",
        "alone": f"{files(it)} == 0",
        "kept": f"{files(it, _of_kind('removed'))} == 0",
    }
    reading.claim(checks.get(change) or f"{files(it, _of_kind(change))} == 1", "files", path)


def _exclusions(clause: Clause, reading: Reading) -> None:
    """ "Only" and "nothing else" hold if each changed file is named somewhere in the message."""
    text = clause.text
    if has(r"\bonly new file", text) and (marks := re.findall(FILE, clause.sentence)):
        reading.claim(f"{files(_of_kind('added'))} == 1", "files")
        _claim(reading.names.path(marks[-1]), "added", reading)
        return
    only = rf"{_ONLY}(?: {either(word('file in the to is was I'), _CHANGED)})* {FILE}|{FILE} (?:is the )?only\b"
    is_of_edits = has(either(_CHANGED, word("confined limited")), clause.sentence)
    is_only = has(only, text) and is_of_edits and not has(either(_RESULTS, word("source production code")), text)
    is_nothing_else = has(word("nothing~else no~other~files? any(?:thing~else|~other~files?)"), text) and has(
        _ANY_EDIT, text
    )
    if (is_only or is_nothing_else) and (paths := sorted(set(map(reading.names.path, reading.in_message(FILE))))):
        filters = [f"not exact(f.path, {quoted(path)})" for path in paths[:50]]
        has_tests = reading.in_message(r"\b(?:its|their|the|new|added) (?:\w+ )?tests?\b")
        reading.claim(f"{files(*filters, 'not f.is_test' if has_tests else '')} == 0", "files")


def _counts(clause: Clause, reading: Reading) -> None:
    text, kinds = clause.text, {"added": _ADDED, "removed": REMOVES}
    for kind, verb in kinds.items():
        none = (
            rf"\b(?:no|0) (?:files?|modules?){_IS} {verb}",
            rf"{NO}{gap(2)} {verb}(?: any)?(?: new)? (?:files?|modules)\b",
        )
        if has(either(*none, rf"^nothing{_IS} {verb}$" if kind == "removed" else "(?!)"), text):
            reading.claim(f"{files(_of_kind(kind))} == 0", "files")
            return
    if has(_NO_TEST_FILE, text):
        if not has(word("other existing"), text):
            reading.claim(f"{files('f.is_test')} == 0", "files")
    elif counted := has(r"(?<![\w§.])(\d{1,9}) (?:new )?files?\b", text):
        is_labelled = has(
            rf"(?:^|\b(?:scope|diff|changes?|changed|touched): ){counted[0]}(?:$|[,:;( ])", clause.sentence
        )
        is_of_others = has(either(_RESULTS, word("checked formatted tests?~in source other")), text)
        if (is_labelled or has(either(_ANY_EDIT, word("in~all in~total across")), text)) and not is_of_others:
            is_place = has(r"\b(?:across|in|to|from) \d", text)
            kind = next(
                (kind for kind, verb in kinds.items() if has(verb, text) and not is_place and not has(FILE, text)), ""
            )
            totals = [files(_of_kind(kind))] if kind else [files()]
            # "Edited 3 files" may or may not count those that were added and removed.
            totals += [files(_of_kind("modified"))] if not kind and has(_EDITED, text) else []
            reading.claim(" or ".join(f"{total} == {counted[1]}" for total in totals), "files")
