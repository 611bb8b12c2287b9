import pytest


@pytest.fixture
def tree(shell):
    files = {"a.py": "x = 1\nfoo()\n", "b/__init__.py": "", "b/c.json": "{foo", "d.md": "\n\n*foo*"}
    for name, text in (files | {".h": "foo", "node_modules/e.js": "foo", "__pycache__/a.pyc": "\0"}).items():
        shell.write(f"src/{name}", text)
    (shell.folder / "src/b/up").symlink_to("..")
    return shell


@pytest.mark.parametrize("given", ["src", "src=src/**/*"])
def test_a_source_tree_is_read_and_verified(tree, given):
    check = '[(r.path, r.line) for r in src if matches(r.text, "foo")]'
    check += ' == [("src/a.py", 2), ("src/b/c.json", 1), ("src/d.md", 3)]'
    assert tree.json("run", "--candidate", tree.write("c.json", [check]), "-e", given, "-o", "out.json")[0] == 0
    code, result = tree.json("verify", "out.json")
    assert (code, result["verdict"]) == (0, "accept")


def test_facts_says_what_was_not_walked(tree):
    assert "not walked: .h, __pycache__, node_modules" in tree.run("facts", "-e", "src").stdout


def test_a_folder_that_is_named_is_walked(tree):
    assert tree.run("check", "count(m) == 1", "-e", "m=src/node_modules/*").returncode == 0


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\x81", b"PK\x03\x04\0"])
def test_a_binary_file_is_refused_with_a_glob(tree, data):
    tree.write("src/logo.bin", data)
    done = tree.run("facts", "-e", "src")
    assert done.returncode == 1
    assert "src/logo.bin" in done.stderr
    assert "'src/**/*.py'" in done.stderr
