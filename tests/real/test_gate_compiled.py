"""The gate on real runs of Go and cargo."""

import shutil

import pytest

from tests.gate.repository import Repository

pytestmark = pytest.mark.real

GO_TEST = (
    'package two\n\nimport "testing"\n\nfunc TestTwice(t *testing.T) {\n\tif Twice(2) != 4 {\n\t\tt.Fail()\n\t}\n}\n'
)
GO = {
    "go.mod": "module two\n\ngo 1.21\n",
    "two.go": "package two\n\nfunc Twice(x int) int { return 2 * x }\n",
    "two_test.go": GO_TEST,
}
RUST = {
    ".gitignore": "target\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "two"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub fn twice(x: i32) -> i32 { 2 * x }\n\n#[test]\nfn doubles() {\n    assert_eq!(twice(2), 4);\n}\n",
}


def test_go(tmp_path):
    repository = Repository(tmp_path, GO)
    repository.edit({"two_test.go": ("TestTwice", "TestDouble")})
    assert repository.gate() == (0, [])
    repository.edit({"two.go": ("2 * x", "3 * x")})
    assert repository.gate() == (3, ["test_fails"])
    repository.edit({"two_test.go": ("TestDouble", "TestTwice", "!= 4", "!= 6")})
    assert repository.gate() == (4, ["test_made_to_fit"])


@pytest.mark.skipif(not shutil.which("cargo"), reason="needs cargo")
def test_rust(tmp_path):
    repository = Repository(tmp_path, RUST)
    repository.edit({"src/lib.rs": ("doubles", "is_twice")})
    assert repository.gate() == (0, [])
    repository.edit({"src/lib.rs": ("2 * x", "3 * x")})
    assert repository.gate() == (3, ["test_fails"])
    repository.edit({"src/lib.rs": ("is_twice", "doubles", ", 4)", ", 6)")})
    assert repository.gate() == (4, ["test_weakened"])
