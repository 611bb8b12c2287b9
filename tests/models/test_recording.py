import attrs
import pytest

from reason.models.options import ModelOptions
from reason.models.recording import Replay
from reason.settings.load import load_settings
from reason_contracts.errors import InputError, ProviderError
from reason_contracts.generation import Tokens
from tests.models.serving import KEY, PROMPT, chat, model_for
from tests.support import FIXTURES


def recording(server, path):
    run = {"provider": "openai-compatible", "model": "m", "base_url": server.url}
    return ModelOptions(load_settings(None, discover=False, run=run), path).open()


def test_replies_come_back_by_prompt(server, tmp_path, monkeypatch):
    monkeypatch.setenv("REASON_API_KEY", KEY)
    path, other = tmp_path / "calls.json", attrs.evolve(PROMPT, seed=8, system=KEY)
    server.replies += [chat("one"), chat(f"echo {KEY}"), chat("two")]
    model = recording(server, path)
    for prompt in (PROMPT, other, PROMPT):
        model.complete(prompt)
    assert (path.stat().st_mode & 0o777, KEY in path.read_text()) == (0o600, False)
    recording(server, path)  # A run that makes no call leaves the file alone.
    replay = model_for("replay", str(path))
    assert [replay.complete(prompt).text for prompt in (other, PROMPT, PROMPT)] == ["echo [key]", "one", "two"]
    with pytest.raises(ProviderError, match="prompt: the question, the evidence or a flag has changed; to record it"):
        replay.complete(PROMPT)


@pytest.mark.parametrize("content", ["a,b\n", "{}", '{"schema_version": "reason-recording-v2"}'])
@pytest.mark.slow
def test_no_other_file_is_overwritten(server, tmp_path, content):
    (path := tmp_path / "mine").write_text(content)
    with pytest.raises(InputError, match="no recording"):
        recording(server, path)
    assert path.read_text() == content


def test_the_first_format_still_opens():
    done = Replay(FIXTURES / "formats" / "recording-v1" / "calls.json")(PROMPT, 1)
    assert (done.text, done.usage) == ("hi", Tokens(5, 2, 7))


def test_a_recording_of_an_earlier_release_says_so_where_it_has_no_reply():
    replay = Replay(FIXTURES / "formats" / "recording-v1" / "calls.json")
    with pytest.raises(ProviderError, match=r"recorded by reason 0\.1\.0, .* --record FILE, or replay it with"):
        replay(attrs.evolve(PROMPT, system="Other words."), 1)


def test_a_replay_uses_the_prompts_of_its_recording_and_short_ones_if_it_does_not_say(shell, model):
    asked, replayed = ("ask", "What is n?", "--fact", "n=7"), ("--provider", "replay", "--model", "calls.json")
    for prompts in ("full", "short"):
        first = shell.run(*asked, "--prompts", prompts, "--record", "calls.json", *model.says(["n"])).stdout
        assert (first[:2], shell.run(*asked, *replayed).stdout) == ("7\n", first)
    shell.write("calls.json", {key: value for key, value in shell.read("calls.json").items() if key != "prompts"})
    assert shell.run(*asked, *replayed).stdout == first
