"""What `models qualify` asks, to see whether a model can conjecture and criticise."""

from reason.ask.loop import Task
from reason.ask.options import ProposalOptions
from reason.ask.workplace import workplace
from reason.evidence.case import Case
from reason.evidence.load import load
from reason.inquire import prompts, replies
from reason.models.model import Model
from reason_contracts.candidate import Candidate

_QUESTION = "Why were some trips late?"
_TRIPS = [
    {"ship": ship, "weather": weather, "minutes_late": 40 * (weather == "fog")}
    for ship in ("Vega", "Lyra")
    for weather in ("fog", "clear", "clear")
]
_WRONG = "k1 (untested): The ship Vega is slow, and so its trips are the late ones."


def _states(checks: list[str]) -> set[str]:
    return {claim.state for claim in Case(load(data={"trips": _TRIPS}), Candidate(tuple(checks))).judge().claims}


def probe(model: Model) -> dict[str, bool]:
    """Whether it passed each."""
    place = workplace(model, ProposalOptions(repairs=0), load(data={"trips": _TRIPS}))
    briefing, looking = f"{place.briefing(_QUESTION)}\nIts rows: {_TRIPS}", "Leave `looks` empty."
    proposing = prompts.proposing(_QUESTION, briefing, "", list(prompts.STANCES)[:3], "k1", looking)
    found = place.work(Task(proposing, replies.read_ideas), may_look=False).value
    criticising = prompts.criticising(_QUESTION, briefing, _WRONG, ["k1"], looking)
    criticism = place.work(Task(criticising, replies.read_criticism), may_look=False).value
    of_fog = [idea for idea in (found.ideas if found else ()) if "fog" in idea.statement.lower()]
    return {
        "Propose the true cause, with checks that hold.": any(_states(each.checks) == {"supported"} for each in of_fog),
        "Find a check that refutes a false one.": "contradicted"
        in _states(criticism.checks.get("k1", []) if criticism else []),
    }
