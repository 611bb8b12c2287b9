import pytest

from reason.readers.data import env_data
from reason.readers.file import File
from reason_contracts.errors import InputError

INI = """\
root = true
[DEFAULT]
retries = 3
[Server]
port = 80 ; the usual
name = "a ; b"
rate = 5%
host = example.org ; or not
"""


def test_ini(shell):
    expected = {
        "c.root == true and c.server.retries == 3 and c.server.port == 80": True,
        'c.server.name == "a ; b" and c.server.rate == "5%"': True,
        'c.server.host != "example.org"': "ambiguous_value",
    }
    assert shell.outcomes(expected, "-e", shell.write("c.ini", INI)) == expected
    assert 'c.ini:3: the key "a"' in shell.run("facts", "-e", shell.write("c.ini", "[s]\na=1\na=2")).stderr


def test_env_is_read_as_written_and_never_shown(shell):
    shell.write(".env", 'export TOKEN="hunter2" # mine\r\nURL=${TOKEN}/x\r\nEMPTY=\r\n')
    holds = 'len(env.TOKEN) == 7 and env.URL == "${TOKEN}/x" and env.EMPTY is None'
    assert shell.run("check", holds, "-e", ".env").returncode == 0
    failed = shell.run("check", 'env.TOKEN == "x"', "env.TOKEN > 1", "-e", ".env", "-o", "artifact.json")
    listed = shell.run("facts", "-e", ".env")
    assert (failed.returncode, listed.returncode) == (3, 0)
    assert "hunter2" not in f"{failed}{listed}{shell.read('artifact.json')}"


@pytest.mark.parametrize("line", ['B="hunter2', "hunter2", "A=hunter2"])
def test_a_broken_env_line_is_named_only_by_number(shell, line):
    content = f"A=1\n\n{line}\n"
    with pytest.raises(InputError, match=r"\.env:3:") as refusal:
        env_data.read(File(content.encode(), ".env"))
    done = shell.run("facts", "-e", shell.write(".env", content))
    assert done.returncode == 1
    assert "hunter2" not in f"{refusal.value}{done}"
