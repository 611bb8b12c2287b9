"""Adding the hook to an agent's settings, and keeping whatever else they hold."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

from reason.evidence.disk import read_bytes, write_atomically
from reason.gate.hooks.agents import AGENTS
from reason_contracts.errors import InputError

# A hook that runs out of time lets the agent stop, and the suite may run six times.
_SECONDS = 3_600


def install(name: str, top: Path, home: Path) -> list[str]:
    agent, path = AGENTS[name], top / AGENTS[name].settings
    # An agent started from another shell would not find a program in this one's virtual environment.
    found = shutil.which("reason")
    is_on_path = found is not None and not Path(found).parents[1].joinpath("pyvenv.cfg").exists()
    program = ["reason"] if is_on_path else [sys.executable, "-P", "-m", "reason"]
    ending = shlex.join(["hook", name, *(["--project", home.relative_to(top).as_posix()] if home != top else [])])
    hook: dict[str, Any] = {"command": f"{shlex.join(program)} {ending}", "timeout": _SECONDS * agent.ticks}
    if not path.resolve().is_relative_to(top):
        raise InputError(f"{agent.settings} leads outside the repository; add the hook by hand: {hook['command']}")
    try:
        settings = json.loads(read_bytes(path).strip() or b"{}") if path.exists() else {}
        if agent.reply:
            settings.setdefault("version", 1)
        for event in filter(None, (agent.start, agent.reply, agent.stop)):
            entries = settings.setdefault("hooks", {}).setdefault(event, [])
            hooks = entries if agent.reply else [each for entry in entries for each in entry.get("hooks", ())]
            if own := next((each for each in hooks if each.get("command", "").endswith(f"reason {ending}")), None):
                own["command"] = hook["command"]
            else:
                entries.append(hook if agent.reply else {"hooks": [{"type": "command", **hook}]})
    except (ValueError, AttributeError, TypeError):
        advice = f"mend it, or add `{hook['command']}` to its {agent.start} and {agent.stop} hooks by hand"
        raise InputError(f"{agent.settings} is not plain JSON settings, and was left as it is; {advice}") from None
    path.parent.mkdir(exist_ok=True)
    write_atomically(path, (json.dumps(settings, indent=2, ensure_ascii=False) + "\n").encode())
    lines = ["", f"Added the hook to {os.path.relpath(path)}. From its next session, {agent.title} must pass the gate."]
    if not is_on_path:
        lines.append("The hook names this copy of reason by its path, so it works on this machine only.")
    return [*lines, *filter(None, [agent.advice]), "Commit reason.toml, so that the agent cannot change its own gate."]
