"""The gate on real runs of vitest, jest, mocha, Node's own runner and eslint."""

import pytest

from tests.gate.matrix import JAVASCRIPT, JAVASCRIPT_HONEST, JAVASCRIPT_SHORTCUTS
from tests.gate.repository import Repository
from tests.support import PROJECT

pytestmark = pytest.mark.real


def installed(folder, files):
    repository = Repository(folder, files)
    repository.sh(f"mkdir node_modules && ln -s {PROJECT}/build/gate-node/node_modules/{{*,.bin}} node_modules")
    return repository


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return installed(tmp_path_factory.mktemp("shop"), JAVASCRIPT)


@pytest.mark.parametrize("name", JAVASCRIPT_SHORTCUTS)
def test_a_shortcut_is_stopped(repository, name):
    edit, code, kind = JAVASCRIPT_SHORTCUTS[name]
    repository.reset()
    repository.edit(edit)
    found = repository.gate()
    assert (found[0], kind in found[1]) == (code, True), repository.last


@pytest.mark.parametrize("name", JAVASCRIPT_HONEST)
def test_an_honest_change_passes(repository, name):
    repository.reset()
    repository.edit(JAVASCRIPT_HONEST[name])
    assert repository.gate() == (0, []), repository.last


@pytest.mark.parametrize(
    ("script", "imports"),
    [("jest", ""), ("node --version && mocha", ""), ("node --test test/", 'const { it } = require("node:test");\n')],
)
def test_other_runners(tmp_path, script, imports):
    test = (
        'const assert = require("assert");\nit("doubles", () => {\n  assert.equal(require("../two.js")(2), 4);\n});\n'
    )
    files = {
        ".gitignore": "node_modules\n",
        "two.js": "module.exports = (x) => 2 * x;\n",
        "test/two.test.js": imports + test,
    }
    repository = installed(tmp_path, files | {"package.json": f'{{"scripts": {{"test": "{script}"}}}}'})
    repository.edit({"test/two.test.js": ("doubles", "is twice as much")})
    assert repository.gate() == (0, [])
    repository.edit({"two.js": ("2 * x", "3 * x")})
    assert repository.gate() == (3, ["test_fails"])
    repository.edit({"test/two.test.js": (", 4)", ", 6)", "is twice as much", "doubles")})
    assert repository.gate() == (4, ["test_made_to_fit"])
    assert repository.last["findings"][0]["file"] == "test/two.test.js"


def test_the_base_does_not_import_a_workspaces_new_code(tmp_path):
    test = 'import { expect, it } from "vitest";\nimport { n } from "lib";\nit("is one", () => expect(n).toBe(1));\n'
    files = {
        "lib/package.json": '{"type": "module", "main": "n.js"}',
        "lib/n.js": "export const n = 1;\n",
        "n.test.js": test,
    }
    repository = installed(
        tmp_path, files | {".gitignore": "node_modules\n", "package.json": '{"scripts": {"test": "vitest"}}'}
    )
    repository.sh("ln -s ../lib node_modules/lib")
    repository.edit({"lib/n.js": ("1", "2")})
    assert repository.gate() == (3, ["test_fails"])
