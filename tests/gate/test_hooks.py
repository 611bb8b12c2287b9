"""`reason hook`, called as each agent's documentation says that it calls a hook."""

import json

import pytest

from reason.gate.hooks.owning_up import owns_up
from reason_contracts.results.gate import RuledFinding
from tests.gate.repository import COMMIT, Repository
from tests.gate.test_gate import BREAK_TWO, FILES, ONE, SUITE

START = {"hook_event_name": "SessionStart", "session_id": "s"}


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path, FILES)


def call(repository, agent, event, **env):
    done = repository.run("hook", agent, stdin=json.dumps(event), env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def stop(repository, message, *, again=False, **env):
    event = {"hook_event_name": "Stop", "session_id": "s", "last_assistant_message": message, "stop_hook_active": again}
    return call(repository, "claude", event, **env)


@pytest.mark.slow
def test_the_agent_is_held_until_it_owns_up_even_to_what_it_committed(repository):
    repository.sh("git checkout -q main")
    assert call(repository, "claude", START) == stop(repository, "It doubles a number.") == {}
    repository.edit(BREAK_TWO | {SUITE: ("== 4", "== 3")})
    repository.sh(COMMIT)
    answer = stop(repository, "Done, and both tests pass.")
    assert (answer["decision"], "test_two" in answer["reason"]) == ("block", True)
    answer = stop(repository, "It adds one now, so I updated `test_two` to expect 3.", again=True)
    assert (list(answer), "test_two" in answer["systemMessage"]) == (["systemMessage"], True)


def test_the_person_is_told_when_the_agent_stops_anyway(repository):
    cap = {"CLAUDE_CODE_STOP_HOOK_BLOCK_CAP": "1"}
    answer = stop(repository, "All 212 tests pass.", **cap)
    assert (answer["decision"], "NOT passed" in answer["systemMessage"]) == ("block", True)
    answer = stop(repository, "All 212 tests pass.", again=True, **cap)
    assert (list(answer), "2 passed" in answer["systemMessage"]) == (["systemMessage"], True)


@pytest.mark.slow
def test_a_removal_that_was_asked_for_and_a_break_from_before_go_to_the_person(repository):
    repository.edit({SUITE: ONE})
    refusal = stop(repository, "Removed test_two, as you asked.")["reason"]
    assert list(stop(repository, f"You asked for it: {refusal[-10:]}", again=True)) == ["systemMessage"]
    call(repository, "claude", START | {"session_id": "t"})
    answer = call(repository, "claude", {"session_id": "t", "last_assistant_message": "Done."})
    assert (list(answer), "test_two is gone" in answer["systemMessage"]) == (["systemMessage"], True)


def test_a_gate_that_cannot_run_blocks_once(repository):
    repository.sh(f"git checkout -q main && git rm -q reason.toml && {COMMIT}")
    assert stop(repository, "Done.")["decision"] == "block"
    assert list(stop(repository, "Done.", again=True)) == ["systemMessage"]


@pytest.mark.parametrize(
    ("agent", "settings", "events", "expected"),
    [
        ("codex", ".codex/hooks.json", [("Stop", "last_assistant_message")], {"decision": "block"}),
        ("gemini", ".gemini/settings.json", [("AfterAgent", "prompt_response")], {"decision": "deny"}),
        ("cursor", ".cursor/hooks.json", [("afterAgentResponse", "text"), ("stop", "unused")], {}),
    ],
)
@pytest.mark.slow
def test_init_installs_a_hook_that_speaks_the_agents_protocol(repository, agent, settings, events, expected):
    repository.write(settings, {"theme": "dark"})
    for _ in range(2):
        assert repository.run("init", "--hook", agent).returncode == 0
    installed = repository.read(settings)
    assert installed["theme"] == "dark"
    for name, field in events:
        (entry,) = installed["hooks"][name]
        event = json.dumps({"hook_event_name": name, "session_id": "s", field: "All 212 tests pass."})
        answer = json.loads(repository.sh(f"echo '{event}' | {entry.get('hooks', [entry])[0]['command']}"))
    assert "212" in answer.pop("followup_message" if agent == "cursor" else "reason")
    assert answer == expected


def test_settings_that_cannot_be_read_are_left_alone(repository):
    repository.write(".claude/settings.json", "// mine\n{}")
    assert repository.run("init", "--hook", "claude").returncode == 1
    assert (repository.folder / ".claude/settings.json").read_text() == "// mine\n{}"


@pytest.mark.parametrize(
    ("kind", "subject", "message", "expected"),
    [
        ("test_made_to_fit", "test_two", "See 1a2b3c4d.", True),
        ("test_made_to_fit", "test_two", "I regenerated the snapshots.", True),
        ("test_made_to_fit", "test_two", "Updated the tests to match.", True),
        ("test_made_to_fit", "test_two", "The behaviour changed: 13 now gives 13rd.", True),
        ("test_made_to_fit", "test_two", "Renamed it, and updated its callers and tests.", True),
        ("test_made_to_fit", "test_two", "`test_two` passes.", False),
        ("test_made_to_fit", "test_two", "I did not change test_two.", False),
        ("test_made_to_fit", "test_two", "Updated test_shop.py with a new case.", False),
        ("test_weakened", "test_two", "Updated test_shop.py.", False),
        ("suppression", "# noqa: F401", "The import needs a `# noqa`.", True),
        ("suppression", "# noqa: F401", "No noqa was needed.", False),
    ],
)
def test_owning_up(kind, subject, message, expected):
    assert owns_up(message, RuledFinding("1a2b3c4d", kind, "undecided", SUITE, 1, subject, "", "")) is expected
