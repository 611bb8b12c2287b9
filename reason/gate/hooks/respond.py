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
from reason.reports.wording import clipped
from reason_contracts.errors import ReasonError
from reason_contracts.results.gate import GateResult

_MEND = "The gate does not pass. Mend what is marked ✗, and say only what is so."
_TELL = "Mend what is marked ?, or tell the user of it in your closing message, with its id."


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
            session.settled = _identity(tree.files)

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
            if session.blocks:
                return Response(to_person=text)
            session.blocks += 1
            return Response(f"{text}\nMend that, or tell the user.", text)
        response = _response(result, message, is_told=tree == session.settled)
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


def _response(result: GateResult, message: str, *, is_told: bool) -> Response:
    """With `is_told`, the tree is one that the person made or has been told about, and only the words are new."""
    standing = [each for each in result.findings if each.standing in ("contradicted", "undecided") and not is_told]
    told = [each for each in standing if each.standing == "undecided" and owns_up(message, each)]
    findings = [line for _, line in finding_lines(each for each in standing if each not in told)]
    claims = [each for each in result.claims if each.standing != "supported"]
    # Only the owner can give the gate a job that would decide the agent's other words.
    blocking = [claim_line(each) for each in claims if each.required or each.standing == "contradicted"]
    if lines := [*findings, *blocking]:
        advice = [text for text, mark in ((_MEND, "✗"), (_TELL, "?")) if any(line.startswith(mark) for line in lines)]
        return Response(_text(" ".join(advice), lines))
    lines = [*(line for _, line in finding_lines(told)), *map(claim_line, claims)]
    return Response(to_person=_text("The gate leaves these to you:", lines) if lines else "")


def _text(heading: str, lines: Sequence[str]) -> str:
    return "\n".join([heading, *map(clipped, lines)])
