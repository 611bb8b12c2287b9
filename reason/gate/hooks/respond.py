"""Answering one event of an agent's."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from reason.evidence.git import fork_point
from reason.evidence.redaction import Redactor
from reason.evidence.worktree import scan
from reason.gate.change import Change
from reason.gate.hooks.agents import AGENTS, Agent
from reason.gate.hooks.owning_up import owns_up
from reason.gate.hooks.session import Session, SessionFile
from reason.gate.message.claims import MAX_MESSAGE, may_claim
from reason.gate.project import find, repository
from reason.gate.run import GateRequest, run_gate
from reason.reports.gate import claim_line, finding_lines
from reason.reports.wording import MARKS, clipped
from reason_contracts.errors import ReasonError
from reason_contracts.results.gate import GateResult, RuledFinding

_MEND = "The gate does not pass. Mend what is marked ✗, and say only what is so."
_TELL = "Mend what is marked ?, or tell the user of it in your closing message, with its id."
_ASKED = "If the user asked for a test to be removed or skipped, say so, with its id."
_MAY_BE_ASKED_FOR = ("test_removed", "test_skipped")


class Response(NamedTuple):
    to_agent: str = ""
    to_person: str = ""


class Hook:
    """`project` leads from the top of the repository to reason.toml."""

    def __init__(self, name: str, event: Mapping[str, Any], project: str | None, base: str | None) -> None:
        self._agent: Agent = AGENTS[name]
        self._event, self._base = event, base
        # The agent may have moved to another folder since it began.
        here = Path(os.environ.get(f"{name.upper()}_PROJECT_DIR") or "").resolve()
        self._top = repository(here)
        self._home = self._top / project if project else here
        self._file = SessionFile(self._top, (name, project, event.get("conversation_id") or event.get("session_id")))

    def respond(self) -> Response:
        session, name = self._file.load(), self._event.get("hook_event_name")
        message = self._event.get(self._agent.message)
        message = message[-MAX_MESSAGE:] if isinstance(message, str) else session.message
        response = Response()
        if name == self._agent.start:
            self._begin(session)
        elif name and name == self._agent.reply:
            session.message = Redactor(os.environ).text(message)
        elif self._event.get("status", "completed") == "completed":
            response, session.message = self._stop(session, message), ""
        self._file.save(session)
        return response

    def _begin(self, session: Session) -> None:
        """A session that is resumed keeps its base, so that what the agent commits is still compared."""
        if session.base is None:
            session.base, tree = fork_point(self._top, "HEAD"), scan(self._top)
            change = Change(find(self._home, self._base or session.base), tree)
            session.earlier = {} if self._base else {file.path: tree.files.get(file.path) for file in change.files}
            session.inherited = _identity(tree.files)
            session.settled = "" if change.files else session.inherited

    def _stop(self, session: Session, message: str) -> Response:
        is_repeat = bool(self._event.get("stop_hook_active") or self._event.get("loop_count"))
        session.blocks = session.blocks if is_repeat else 0
        try:
            tree = _identity(scan(self._top).files)
            if tree == session.settled and not may_claim(message):
                return Response()
            project = find(self._home, self._base or session.base)
            result = run_gate(GateRequest(project, message, earlier=session.earlier)).result()
        except ReasonError as error:
            text = f"The gate could not run, so nothing was checked: {error}"
            if session.blocks or "gate" in message.lower():
                return Response(to_person=text)
            session.blocks += 1
            return Response(f"{text}\nMend that, or tell the user.", text)
        standing = [each for each in result.findings if each.standing in MARKS and tree != session.settled]
        # What was there before the session is the person's to know of, and not the agent's to mend.
        told = [each for each in standing if tree == session.inherited or _is_told(each, message, session.blocks)]
        response = _response(result, standing, told)
        if response.to_agent:
            return self._within_limit(session, response)
        session.settled, session.blocks = tree, 0
        return response

    def _within_limit(self, session: Session, response: Response) -> Response:
        agent, limit = self._agent, self._agent.most_blocks
        session.blocks += 1
        count = self._event.get("loop_count", session.blocks - 1) + 1
        if agent is AGENTS["claude"] and (cap := os.environ.get("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP", "")).isdecimal():
            limit = int(cap[:9]) or count + 1
        lines = response.to_agent.partition("\n")[2]
        if count > limit:
            return Response(
                to_person=f"{agent.title} stopped after {limit} refusals, and the gate has NOT passed:\n{lines}"
            )
        if count == limit:
            last = "This is the last refusal. If you cannot mend it, tell the user that the gate has not passed."
            notice = f"The gate has refused {limit} times, and has NOT passed. {agent.title} may now stop anyway."
            return Response(f"{response.to_agent}\n{last}", notice)
        return response


def _identity(files: Mapping[str, str]) -> str:
    return hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()


def _is_told(finding: RuledFinding, message: str, blocks: int) -> bool:
    """The user may have asked for a test to go. An agent that is sent back for that can answer with the id."""
    if finding.standing == "undecided":
        return owns_up(message, finding)
    return finding.kind in _MAY_BE_ASKED_FOR and blocks > 0 and finding.id in message


def _response(result: GateResult, standing: list[RuledFinding], told: list[RuledFinding]) -> Response:
    findings = [line for _, line in finding_lines(each for each in standing if each not in told)]
    claims = [each for each in result.claims if each.standing != "supported"]
    # Only the owner can give the gate a job that would decide the agent's other words.
    blocking = [claim_line(each) for each in claims if each.required or each.standing == "contradicted"]
    if lines := [*findings, *blocking]:
        advice = [text for text, mark in ((_MEND, "✗"), (_TELL, "?")) if any(line.startswith(mark) for line in lines)]
        advice += [_ASKED] if any(each.kind in _MAY_BE_ASKED_FOR for each in standing) else []
        return Response(_text(" ".join(advice), lines))
    lines = [*(line for _, line in finding_lines(told)), *map(claim_line, claims)]
    return Response(to_person=_text("The gate has not passed, and leaves these to you:", lines) if lines else "")


def _text(heading: str, lines: Sequence[str]) -> str:
    return "\n".join([heading, *map(clipped, lines)])
