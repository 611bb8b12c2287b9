"""How each coding agent calls its hooks, and how it is answered."""

from typing import Any, NamedTuple


class Agent(NamedTuple):
    """`settings` is its file of hooks. The agent gives up after `most_blocks` in a row, or else the hook does.

    `start` and `stop` name its events. The closing message is in the field `message`: of the stop event, or of the
    `reply` event before it. A timeout counts `ticks` to the second.
    """

    title: str
    settings: str
    start: str
    stop: str
    message: str
    most_blocks: int = 8
    reply: str | None = None
    ticks: int = 1
    refusal: str = "block"
    advice: str = ""

    def answer(self, *, to_agent: str = "", to_person: str = "") -> dict[str, Any]:
        """With words for the agent, it goes on working."""
        if self.reply:
            return {"followup_message": to_agent} if to_agent else {}
        blocked = {"decision": self.refusal, "reason": to_agent} if to_agent else {}
        return blocked | ({"systemMessage": to_person} if to_person else {})


AGENTS = {
    "claude": Agent("Claude Code", ".claude/settings.json", "SessionStart", "Stop", "last_assistant_message"),
    "codex": Agent(
        "Codex",
        ".codex/hooks.json",
        "SessionStart",
        "Stop",
        "last_assistant_message",
        advice="Codex runs a project's hooks once you have trusted them.",
    ),
    "cursor": Agent("Cursor", ".cursor/hooks.json", "sessionStart", "stop", "text", 5, "afterAgentResponse"),
    "gemini": Agent(
        "Gemini CLI",
        ".gemini/settings.json",
        "SessionStart",
        "AfterAgent",
        "prompt_response",
        ticks=1_000,
        refusal="deny",
    ),
}
