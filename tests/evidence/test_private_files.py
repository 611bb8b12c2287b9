"""Privacy belongs to the file: no other name, link, folder or later command opens it."""

import hashlib
import json
import os
import shutil

import pytest

import reason
from tests.support import outcome

SECRET = "87654"
PAY = f"name,salary\nAda,{SECRET}\n"
PRIVATE = "-e", "pay=data/pay.csv", "--option", "pay.private=true"
STORE = "--store", "s.db"


@pytest.fixture(autouse=True)
def pay(shell):
    shell.write("data/pay.csv", PAY)
    shell.write("data/other.csv", "name,salary\nBo,1\n")


def assert_closed(shell, *flags):
    """A proposer cannot read what the flags name `x`."""
    done = shell.run("run", *flags, "--candidate", "-", "--format", "json", stdin='["len(x) == 0"]')
    assert outcome(json.loads(done.stdout)["result"]["outcome"]["artifact"]["claims"][0]) == "unqualified_evidence"
    assert SECRET not in done.stdout + shell.run("facts", *flags).stdout


@pytest.mark.parametrize("other", ["data", "data/*.csv", "./data/../data/pay.csv", "link.csv", "hard.csv", "copy.csv"])
def test_another_name_does_not_open_it(shell, other):
    (shell.folder / "link.csv").symlink_to("data/pay.csv")
    os.link(shell.folder / "data/pay.csv", shell.folder / "hard.csv")
    shell.write("copy.csv", PAY)
    assert_closed(shell, "-e", f"x={other}", *PRIVATE)


def test_the_files_beside_it_stay_open_and_the_artifact_verifies(shell):
    flags = (*PRIVATE, "-e", "data", "-e", "data/other.csv", "-o", "a.json")
    assert shell.outcomes(["len(other) == 1"], *flags) == {"len(other) == 1": True}
    assert shell.run("verify", "a.json").returncode == 0


def test_another_reader_does_not_quote_it_in_an_error(shell):
    shell.write("keys.txt", f'{{"{SECRET}": 1, "{SECRET}": 2}}')
    flags = ("-e", "x=keys.txt", "--option", "x.reader=json", "-e", "keys.txt", "--option", "keys.private=true")
    done = shell.run("facts", *flags)
    assert (done.returncode, SECRET in done.stderr) == (1, False)


def test_it_is_closed_in_python_in_a_batch_and_on_a_server(shell, serve):
    files = {"data": "data", "pay": {"path": "data/pay.csv", "private": True}}
    check = f"any(r.salary == {SECRET} for r in data)"
    assert reason.check(evidence=reason.load(files=files, root=shell.folder), candidate=[check]).verdict == "unknown"

    cases = [{"input": {"files": given}, "candidate": [check]} for given in ({"data": "data"}, files, {"data": "data"})]
    done = shell.run("batch", shell.write("cases.jsonl", "\n".join(map(json.dumps, cases))))
    assert [json.loads(line)["verdict"] for line in done.stdout.splitlines()] == ["accept", "unknown", "accept"]

    server = serve(*PRIVATE, "-e", "data")
    assert server("check", claims=[check])["verdict"] == "unknown"
    shell.write("data/pay.csv", PAY + "Cy,5\n")
    assert server("check", claims=[check])["verdict"] == "unknown"


@pytest.mark.parametrize("way", ["link", "link with an ending", "chain", "hard link", "target", "folder"])
def test_a_link_to_env_is_private(shell, way):
    real = shell.folder / shell.write("real" if way == "target" else ".env", f"PIN={SECRET}\n")
    path = {"link with an ending": "x.txt", "target": "real", "folder": "src"}.get(way, "x")
    if way == "hard link":
        os.link(real, shell.folder / path)
    elif way == "target":
        (shell.folder / ".env").symlink_to(real)
    elif way == "folder":
        shell.write("src/a.py", "")
        (shell.folder / "src/settings.txt").symlink_to(real)
    else:
        (shell.folder / "between").symlink_to(real)
        (shell.folder / path).symlink_to("between" if way == "chain" else real)
    assert_closed(shell, "-e", f"x={path}")


@pytest.mark.parametrize("given", [("--file", "data/pay.csv"), ("--file", "link"), ("--answer", "data/pay.csv"), ()])
def test_it_reaches_no_model_as_context(shell, model, given):
    (shell.folder / "link").symlink_to(shell.write(".env", f"PIN={SECRET}"))
    done = shell.run("ask", "How much?", *PRIVATE, *given, *model.says([]), stdin="" if given else PAY)
    assert (done.returncode, model.requests) == (1, [])


def test_it_reaches_no_model_through_the_library(shell, model):
    shell.run("library", "add", "data", "--keywords")
    shell.run("ask", "What is the salary of Ada?", *PRIVATE, "--library", *model.says([]))
    assert "Bo,1" in model.prompt(0)
    assert SECRET not in model.prompt(0)


@pytest.mark.parametrize("again", ["pay=data/pay.csv", "other=data/pay.csv", "data", "pay=data/next.csv"])
def test_a_session_keeps_it_private(shell, again):
    shell.write("data/next.csv", PAY + "Cy,5\n" if "next" in again else "name,salary\n")
    shell.run("session", "start", *STORE, *PRIVATE, "--check", "pay[0].salary > 1")
    shell.write("data/pay.csv", PAY + "Di,7\n")
    name = again.partition("=")[0]
    claims = shell.write("c.json", [f"{name}[0].salary == 0", f"max(r.salary for r in {name}) == 0"])
    done = shell.run("session", "add", *STORE, "-e", again, "--candidate", claims)
    assert (done.returncode, SECRET in done.stdout) == (0, False)
    assert SECRET.encode() not in (shell.folder / "s.db").read_bytes()
    assert shell.run("session", "inspect", *STORE, "--verify").returncode == 0


@pytest.mark.parametrize("way", [shutil.copy, shutil.move])
def test_a_later_turn_knows_a_copy_or_a_move_of_it(shell, way):
    claims = shell.write("c.json", ["max(r.salary for r in x) == 0"])
    shell.run("session", "start", *STORE, *PRIVATE, "--check", "pay[0].salary > 1")
    way(shell.folder / "data/pay.csv", shell.folder / "x.csv")
    done = shell.run("session", "add", *STORE, "-e", "x.csv", "--candidate", claims)
    assert (done.returncode, SECRET in done.stdout) == (0, False)
    assert SECRET.encode() not in (shell.folder / "s.db").read_bytes()


def test_a_capture_that_took_a_copy_of_it_is_private(shell):
    shell.run("capture", "-o", "x.json", "--take", "copy=copy.csv", "--", "cp", "data/pay.csv", "copy.csv")
    done = shell.run("facts", "-e", "x.json", *PRIVATE)
    assert (done.returncode, SECRET in done.stdout) == (0, False)


def test_a_copy_of_env_beside_it_is_private(shell):
    for name in (".env", "backup.txt"):
        shell.write(name, f"PIN={SECRET}\n")
    assert SECRET not in shell.run("facts", "-e", "backup.txt").stdout


def test_marking_it_later_closes_the_copy_that_a_session_holds(shell):
    shell.run("session", "start", *STORE, "-e", "data")
    claims = shell.write("c.json", ["max(r.salary for r in data) == 0"])
    assert SECRET not in shell.run("session", "add", *STORE, *PRIVATE, "--candidate", claims).stdout


@pytest.mark.parametrize("anchor", ["pay=data/pay.csv", "data"])
def test_verify_keeps_it_private(shell, anchor):
    check = f"max(r.salary for r in {anchor.partition('=')[0]}) > 1"
    shell.run("check", "pay[0].salary > 1", *PRIVATE, "--candidate", shell.write("c.json", [check]), "-o", "a.json")
    done = shell.run("verify", "a.json", "-e", anchor, "--check", check)
    assert (done.returncode, SECRET in done.stdout + done.stderr) == (0, False)

    loaded = reason.load(files={"pay": "data/pay.csv", "data": "data"}, root=shell.folder)
    result = reason.verify(shell.folder / "a.json", check, anchor=loaded, root=shell.folder)
    assert SECRET.encode() not in reason.to_json(result)


def test_nothing_in_an_artifact_depends_on_its_bytes(shell):
    saved = []
    for pin in ("1234", "987654321"):
        shell.write(".env", f"PIN={pin}")
        shell.run("check", "env.PIN > 0", "-e", ".env", "-o", "a.json")
        saved.append(shell.read("a.json"))
    assert saved[0] == saved[1]
    assert shell.run("verify", "a.json").returncode == 0
    shell.write(".env", "PIN=0")
    code, result = shell.json("verify", "a.json")
    assert (code, [each["code"] for each in result["diagnostics"]]) == (1, ["private_evidence_changed"])


@pytest.mark.parametrize("guess", ["env.PIN == {}", 'matches("a", "(" if env.PIN == {} else "a")'])
def test_a_forged_artifact_cannot_ask_which_guess_is_right(shell, guess):
    shell.write(".env", "PIN=99")
    shell.run("check", *(guess.format(n) for n in range(10)), "-e", ".env", "-o", "a.json")
    gate = ("-e", ".env", "--check", "env.PIN > 0", "--fail-on", "unknown")
    told = {}
    for pin in (3, 7, 99):
        shell.write(".env", f"PIN={pin}")
        told[pin] = [shell.run("verify", "a.json", *flags) for flags in ((), gate)]
    said = {pin: [(done.returncode, done.stdout, done.stderr) for done in runs] for pin, runs in told.items()}
    assert said[3] == said[7]
    assert said[3][1] == said[99][1]


def test_an_artifact_that_calls_it_public_learns_nothing(shell):
    guesses = [f"pay[0].salary == {n}" for n in (1, SECRET)]
    shell.write("data/pay.csv", "name,salary\nAda,1\n")
    shell.claims(guesses, "-e", "data/pay.csv", "-o", "a.json")
    shell.write("data/pay.csv", PAY)
    done = shell.run("verify", "a.json", *PRIVATE, "--check", "len(pay) == 1")
    assert (done.returncode, "would be supported" in done.stderr) == (1, False)


def test_a_capture_holds_no_hash_of_env(shell):
    os.system(f"git init -q {shell.folder}")
    shell.write(".env", "PIN=1234")
    shell.run("capture", "-o", "run.json", "--", "true")
    assert hashlib.sha1(b"blob 8\0PIN=1234").hexdigest() not in str(shell.read("run.json"))
    assert shell.run("check", "run.exit_code == 0", "-e", "run.json").returncode == 0
    shell.write(".env", "PIN=4321")
    assert shell.run("check", "run.exit_code == 0", "-e", "run.json").returncode == 4


@pytest.mark.parametrize("rest", ["kqhkiG9w0BAQ==", "JBSWY3DP=", "password=x"])
def test_the_next_line_of_a_value_is_not_listed_as_a_key(shell, rest):
    listed = shell.run("facts", "-e", shell.write(".env", f"API_KEY=MIIBVgIBADANBg\n{rest}\nPORT=80\n")).stdout
    assert ("env.API_KEY" in listed, "env.PORT" in listed, rest.partition("=")[0] in listed) == (True, True, False)


def test_the_keys_of_other_private_files_are_not_listed(shell):
    flags = ("-e", shell.write("tokens.json", {SECRET: "ada"}), "--option", "tokens.private=true")
    assert SECRET not in shell.run("facts", *flags).stdout
