import json
import os
import pty
import shutil
import subprocess
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from reason.admin.qualify import QUESTIONS
from reason.models.providers import PROVIDERS
from tests.models.serving import Server, error
from tests.support import FIXTURES, validator

KEY = "sk-test-4f9a1c77e2"
BACKEND = """
import os, pathlib, time
from keyring.backend import KeyringBackend

class Folder(KeyringBackend):
    priority = 1
    def get_password(self, service, name):
        return place(name).read_text() if place(name).exists() else None
    def set_password(self, service, name, secret):
        place(name).write_text(secret)
    def delete_password(self, service, name):
        place(name).unlink()

class Locked(Folder):
    def get_password(self, service, name):
        place(name).touch()
        time.sleep(600)

def place(name):
    return pathlib.Path("ring", name.replace(":", "-"))
"""
RIGHT = [
    "service.port",
    "service.database.pool_size",
    "len(orders)",
    "sum(r.amount for r in orders if r.region == 'EU')",
    "len([r for r in orders if r.amount > 100])",
    "max(orders, key=lambda r: r.amount).customer",
]
FOG = {"statement": "Fog delays ships.", "checks": ["all(r.minutes_late > 0 for r in trips if r.weather == 'fog')"]}
REFUTING = "all(r.minutes_late == 0 for r in trips if r.ship == 'Lyra')"
LISTING = {"data": [{"id": "old", "created": 1}, {"id": "new", "created": 2}]}


@pytest.fixture
def server():
    with Server() as started:
        yield started
        started.shutdown()


@pytest.fixture(autouse=True)
def home(shell):
    """A keyring of the test's own, and none of the user's keys."""
    shell.write("ring/backend.py", BACKEND)
    for provider in PROVIDERS.values():
        shell.env.pop(provider.key_variable, None)
    shell.env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(shell.folder / "ring"), shell.env.get("PYTHONPATH")]))
    shell.env["PYTHON_KEYRING_BACKEND"] = "backend.Folder"
    return Path(shell.env["REASON_HOME"])


def in_ring(shell):
    return [path.read_text() for path in (shell.folder / "ring").glob("provider-*")]


def configure(shell, home, **blocks):
    shell.write(home / "config.json", {"schema_version": "reason-config-v1", **blocks})


def answering(expressions, idea=FOG, check=REFUTING):
    def reply(request):
        asked = json.dumps(request["messages"])
        if "Propose explanations" in asked:
            return {"conjectures": [idea]}
        if "Criticise each" in asked:
            return {"criticisms": [{"id": "k1", "objection": "Lyra is late too.", "checks": [check]}]}
        return next([e] if e else "no idea" for q, e in zip(QUESTIONS, expressions, strict=True) if q in asked)

    return reply


class Refusing(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.send_error(401)

    def log_message(self, *_):
        pass


def test_a_key_is_stored_replaced_only_on_request_and_removed(shell):
    assert shell.json("auth login", "groq", "--stdin", stdin=f"{KEY}\n")[1]["effective_source"] == "os_store"
    assert (shell.run("auth", "login", "groq", "--stdin", stdin="other").returncode, in_ring(shell)) == (1, [KEY])
    _, done = shell.json("auth login", "groq", "--from-env", "--replace", env={"GROQ_API_KEY": "other"})
    assert (done["replaced"], done["effective_source"], in_ring(shell)) == (True, "environment", ["other"])
    [status] = shell.json("auth status", "groq", env={"GROQ_API_KEY": ""})[1]["providers"]
    assert (status["os_store"], status["effective_source"]) == ("present", "invalid_environment")
    assert (shell.json("auth logout", "groq")[1]["removed"], in_ring(shell)) == (True, [])


@pytest.mark.parametrize("arguments", [[KEY], ["groq", KEY], ["groq", "--stdin"]])
def test_a_misplaced_or_malformed_key_is_neither_kept_nor_repeated(shell, arguments):
    done = shell.run("auth", "login", *arguments, stdin=f"{KEY} and more")
    assert (done.returncode > 0, KEY in done.stdout + done.stderr, in_ring(shell)) == (True, False, [])


def test_a_locked_keyring_is_asked_once(shell):
    shell.write("ring/sitecustomize.py", "from reason_resolvers import vault; vault.get.__kwdefaults__['seconds'] = 1")
    _, found = shell.json("auth list", env={"PYTHON_KEYRING_BACKEND": "backend.Locked", "XAI_API_KEY": KEY})
    sources = {status["provider"]: status["effective_source"] for status in found["providers"]}
    assert (sources.pop("xai"), set(sources.values())) == ("environment", {"credential_store_unavailable"})
    assert len(in_ring(shell)) == 1


def test_the_catalogue_claims_only_what_the_stored_sample_measured(shell, home):
    shutil.copytree(FIXTURES / "formats" / "model-qualifications-v1", home)
    assert shell.json("model set", "ollama", "example")[1]["compatibility"] == "observed"
    assert [(m["model"], m["tier"]) for m in shell.json("models")[1]["models"]] == [("example", "shallow")]


@pytest.mark.parametrize(
    ("provider", "reply", "path", "names"),
    [
        ("openai", LISTING, "/models", ["new", "old"]),
        ("anthropic", {"data": [{"id": "mine"}, {"id": "a"}]}, "/models?limit=1000", ["a"]),
        (
            "google",
            {"models": [{"name": "models/a"}, {"name": "models/b", "supportedGenerationMethods": ["embedContent"]}]},
            "/models?pageSize=1000",
            ["a"],
        ),
        ("ollama", {"data": None}, "/v1/models", []),
    ],
)
def test_a_provider_lists_its_own_models(shell, home, server, provider, reply, path, names):
    configure(shell, home, run={"provider": provider, "model": "mine", "base_url": server.url.removesuffix("/v1")})
    server.replies.append(reply)
    models = shell.json("models", provider)[1]["models"]
    assert ([m["model"] for m in models], server.requests[0].path) == (["mine", *names], path)
    assert {(m["availability"], m["evidence"], m["recommended"]) for m in models} == {("unverified", "none", False)}


def test_a_provider_that_cannot_be_asked_says_why(shell):
    assert "does not list its models" in shell.run("models", "bedrock").stdout
    assert "reason setup --provider azure" in shell.run("models", "azure").stderr


@pytest.mark.parametrize(("reply", "shown"), [(LISTING, "It serves: new, old"), (error(404, KEY), "not be listed")])
def test_setup_at_a_terminal_shows_what_is_served(shell, home, server, reply, shown):
    server.replies.append(reply)
    flags = "--provider", "openai-compatible", "--base-url", server.url, "--skip-live-check"
    command, env = [shell.python, "-m", "reason", "setup", *flags], shell.env | {"REASON_API_KEY": KEY}
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal, "rb") as stdin:
        keys.write(b"new\n")
        done = subprocess.run(
            command, cwd=shell.folder, env=env, stdin=stdin, capture_output=True, text=True, timeout=60
        )
    assert (shown in done.stderr, KEY in done.stderr) == (True, False)
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert shell.read(home / "config.json")["run"]["model"] == "new"


def test_choosing_a_model_keeps_all_but_the_old_address(shell, home):
    kept = {"external_command": {"program": "lookup"}}
    old = {"provider": "openai-compatible", "base_url": "http://127.0.0.1:1/v1", "max_tokens": 77}
    configure(shell, home, run=old, resolution=kept)
    assert shell.json("model set", "azure", "other")[1]["failure"]["failure_class"] == "configuration"
    assert shell.read(home / "config.json")["run"] == old
    assert shell.json("model set", "grok", "other")[1]["dropped"] == ["run.base_url"]
    saved = shell.read(home / "config.json")
    assert (saved["run"], saved["resolution"]) == ({"provider": "xai", "model": "other", "max_tokens": 77}, kept)


@pytest.mark.parametrize(
    ("replies", "tier", "last"),
    [
        (answering(RIGHT), "full", ["right"] * 3),
        (answering(RIGHT, idea=FOG | {"checks": [REFUTING]}), "shallow", ["right", "wrong", "right"]),
        (answering(RIGHT, check="len(trips) == 6"), "shallow", ["right", "right", "wrong"]),
        (answering([*RIGHT[:5], "len(orders)"]), "shallow", ["wrong"]),
        (answering([""] * 6), "unqualified", ["withheld"]),
    ],
)
def test_tiers(shell, home, model, replies, tier, last):
    _, done = shell.json("models qualify", *model.says(replies))
    store = shell.read(home / "model-qualifications.json")
    validator("qualifications").validate(store)
    assert store["configurations"][done["configuration_digest"]]["tier"] == tier
    assert list(done["marks"].values())[len(QUESTIONS) - 1 :] == last


def test_a_low_tier_shortens_replies_but_not_when_measuring_again(shell, model):
    flags = model.says("no idea")
    shell.run("models", "qualify", *flags)
    shell.run("ask", "What is the price?", "--fact", "price=21", *flags)
    assert model.requests[-1]["max_tokens"] == 1_024
    _, done = shell.json("models qualify", *model.says(answering(RIGHT)))
    assert (done["qualification"]["tier"], model.requests[-1]["max_tokens"]) == ("full", 16_000)


def test_an_outage_part_way_stores_nothing(shell, home, model):
    def last_words(request):
        model.server.RequestHandlerClass = Refusing
        return RIGHT[:1]

    done = shell.run("models", "qualify", *model.says(last_words))
    assert done.stderr.startswith("8 questions: at most 14 calls")
    assert (done.returncode, len(model.requests), home.exists()) == (1, 1, False)


def test_setup_then_doctor(shell, home, model):
    _, done = shell.json("setup", *model.says({"ok": True}), "--live-check", env={"REASON_API_KEY": KEY})
    assert (done["live_readiness"], done["live_total_tokens"], in_ring(shell)) == ("passed", 110, [])
    files = {path: path.read_text() for path in home.iterdir()}
    _, found = shell.json("doctor")
    assert (found["status"], len(model.requests), KEY in f"{done}{found}{files}") == ("ok", 1, False)
    model.server.RequestHandlerClass = Refusing
    code, found = shell.json("doctor", "--live-check")
    assert (code, found["status"], found["provider"]["live_readiness"]) == (0, "attention", "failed")
    assert {path: path.read_text() for path in home.iterdir()} == files


def test_setup_writes_nothing_until_it_has_a_key(shell, home):
    code, done = shell.json("setup", "--provider", "groq", "--model", "m")
    assert (code, done["failure"]["failure_class"], home.exists()) == (1, "credentials", False)
    _, done = shell.json("setup", "--provider", "groq", "--model", "m", "--credential-stdin", stdin=KEY)
    assert (done["credential_source"], in_ring(shell)) == ("os_store", [KEY])
    assert KEY not in f"{done}{shell.read(home / 'config.json')}"


def test_doctor_gives_each_issue_its_command(shell, home):
    configure(
        shell, home, run={"provider": "groq", "model": "m"}, resolution={"external_command": {"program": "./absent"}}
    )
    assert [i["recovery"] for i in shell.json("doctor")[1]["issues"]] == [
        "reason auth login groq",
        "reason config sources",
    ]
    shell.write(home / "config.json", "{")
    assert [i["component"] for i in shell.json("doctor")[1]["issues"]] == ["config"]
