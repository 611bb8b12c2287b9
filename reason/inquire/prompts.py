"""The prompts of an inquiry: proposing explanations, criticising them, replying, and giving an account."""

import json
from collections.abc import Mapping, Sequence

from reason.ask import looks
from reason.ask.prompts import DATA_RULE, system
from reason.models.replies import TEXT, closed, list_of
from reason_contracts.generation import Message, Prompt

STANCES = {
    "mechanist": "trace how one thing would bring about the next",
    "skeptic": "doubt the obvious answer, and ask what else would look the same",
    "historian": "ask what came before, and what changed",
    "empiricist": "start from where it is strongest and where it is absent",
    "minimalist": "find the least that would account for all of it",
    "auditor": "ask whether it is real, or comes from how it was measured or framed",
}

_TEXTS = list_of(TEXT)
_NOTES = list_of(closed(text=TEXT, about=_TEXTS))
_SCRATCH = """\
`notes` is your scratch pad for later steps: a few short leads or doubts, each with the ids that it is `about`. \
Notes are never evidence."""

_PROPOSE = """\
Propose explanations that answer the question. Give two to four that are worth taking seriously, each a `statement` \
of one or two sentences that names a definite cause and how it works. Take up the stances that you are given, and \
name the one used in `stance`. If earlier explanations are listed, learn from how they fared, repeat none, and give \
an empty list if you have nothing better.

Rivals cannot both be right. If one explanation is a link in the same chain as another, or another side of the same \
answer, it is no rival: give that one's id in `builds_on`, which is otherwise empty. New ones are numbered in order \
from {next_id}."""

_WITH_CHECKS = """\
Look at the evidence before you propose. Include the explanation that a hasty reader would jump to, stated fairly, \
so that it is tested too. Each explanation commits to one to three `checks`: conditions that must be true if it is \
right, and that its rivals would not expect. One false check refutes it for good, so write what it really predicts, \
with room for noise, and never write a check to pass. Compare rates between groups, or before and after, rather than \
bare counts. A check that only restates the symptom earns nothing."""
_WITHOUT_CHECKS = "There is no evidence, so leave `looks` and `checks` empty. Explanations stand or fall by argument."

_CRITICISE = """\
Criticise each explanation that you are asked to. Give the strongest `objection` that you can, in one or two \
sentences: a counter-example, a hidden assumption, or something that it leaves unexplained.

In `together`, list each group of ids that could all be right at once, because they are links of one chain or parts \
of one answer. Leave rivals out of it."""
_CRITICS_CHECKS = """\
Also give up to two new `checks` for each, which must be true if it is right and which would tell it from its \
rivals. Aim at where it is likeliest to fail. In `idle`, list the id of each check so far that would hold whichever \
rival is right."""

_REPLY = """\
Reply to the criticism of each explanation, as its honest defender, in one or two sentences. Then give the \
`outcome`: "stands"; "revised", with the better statement in `revision`; or "conceded", if it cannot be saved. One \
that is only part of the answer is revised to say so, and not conceded. Otherwise leave `revision` empty.

For each of the critic's checks, if there are any, in order, put true in `accepted` only if the explanation must be \
wrong should that check turn out false. You are not told how they come out."""

_ACCOUNT = """\
Close the inquiry for someone who has read none of it, and who may read only your `summary`. There, answer the \
question directly: the best explanation as it stands after criticism, how it works, and where it stops holding. Use \
no ids. {depth}

In `observation`, say in a sentence or two what could be observed next that would best decide between the \
explanations still standing, or overturn the one that is left, and which result favours which. In `check`, write \
that as a Python condition, over the evidence or over a table that would have to be gathered, such as mean(r.height \
for r in plots if r.watered == 'yes') > mean(r.height for r in plots if r.watered == 'no')."""
_BY_THE_RECORD = """\
Take three to six plain sentences, and claim no more than the record bears out. A comparison there shows each side \
as worked out, with any multiplier in it."""
_BY_ARGUMENT = """\
Write three or four short paragraphs, as you would explain it to a friend. Take the main cause first and then those \
that contribute, with any plain one that the debate passed over. Give each a real case or a worked example, and take \
in the objections that mattered. End with what follows for someone who wants to act on it."""


def _prompt(instructions: str, schema: dict[str, object], **sections: str) -> Prompt:
    text = "\n\n".join(
        f"# {title.replace('_', ' ').capitalize()}\n\n{body}" for title, body in sections.items() if body
    )
    return Prompt(instructions, (Message("user", text),), schema)


def _instructions(task: str, schema: Mapping[str, object], looking: str | None) -> str:
    """With no `looking`, there is no evidence, and so no need of the language."""
    shape = f"Your reply fits this schema: {json.dumps(schema, separators=(',', ':'))}"
    return f"{task}\n\n{DATA_RULE} {shape}" if looking is None else system(f"{task}\n\n{shape}", looking)


def proposing(
    question: str, briefing: str, record: str, stances: Sequence[str], next_id: str, looking: str | None
) -> Prompt:
    idea = closed(statement=TEXT, stance=TEXT, builds_on=TEXT, checks=_TEXTS)
    schema = closed(looks=looks.SCHEMA, conjectures=list_of(idea), notes=_NOTES)
    parts = _PROPOSE.format(next_id=next_id), _WITHOUT_CHECKS if looking is None else _WITH_CHECKS, _SCRATCH
    listed = "\n".join(f"{name}: {STANCES[name]}" for name in stances)
    instructions = _instructions("\n\n".join(parts), schema, looking)
    return _prompt(instructions, schema, evidence=briefing, question=question, so_far=record, stances=listed)


def criticising(question: str, briefing: str, record: str, names: Sequence[str], looking: str | None) -> Prompt:
    criticisms = list_of(closed(id=TEXT, objection=TEXT, checks=_TEXTS))
    schema = closed(looks=looks.SCHEMA, criticisms=criticisms, together=list_of(_TEXTS), idle=_TEXTS, notes=_NOTES)
    parts = _CRITICISE, "Leave `looks`, `checks` and `idle` empty." if looking is None else _CRITICS_CHECKS, _SCRATCH
    instructions = _instructions("\n\n".join(parts), schema, looking)
    return _prompt(
        instructions, schema, evidence=briefing, question=question, so_far=record, criticise=", ".join(names)
    )


def replying(question: str, criticised: Sequence[Mapping[str, object]]) -> Prompt:
    """The defender is shown no evidence, so it cannot know how a check will come out."""
    reply = closed(id=TEXT, reply=TEXT, outcome=TEXT, revision=TEXT, accepted=list_of({"type": "boolean"}))
    schema, listed = closed(replies=list_of(reply)), json.dumps(criticised, ensure_ascii=False, indent=1)
    return _prompt(_instructions(_REPLY, schema, None), schema, question=question, criticised=listed)


def accounting(question: str, outline: str, record: str) -> Prompt:
    schema = closed(summary=TEXT, observation=TEXT, check=TEXT)
    task = _ACCOUNT.format(depth=_BY_THE_RECORD if outline else _BY_ARGUMENT)
    return _prompt(_instructions(task, schema, None), schema, evidence=outline, question=question, record=record)
