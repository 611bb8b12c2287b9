"""A git repository to gate changes in."""

import subprocess

from tests.support import Shell

COMMIT = "git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm change"


class Repository(Shell):
    """Its main branch holds `files` and the gate that `init` writes. The work is on another branch."""

    def __init__(self, folder, files, project="."):
        super().__init__(folder)
        # This spares each run the loading of unrelated plugins.
        self.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        self.edit(files)
        self.sh(f"git init -qb main && reason -C {project} init && {COMMIT} && git checkout -qb work")

    def sh(self, script, code=0, **env):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = ["bash", "-eo", "pipefail", "-c", script]
        done = subprocess.run(command, cwd=self.folder, env=self.env | env, text=True, timeout=900, **pipes)
        assert code is None or done.returncode == code, done.stdout
        return done.stdout

    def edit(self, files):
        """Each file gets a text, or has its pairs of texts replaced, or with None is removed."""
        for name, edit in files.items():
            path = self.folder / name
            if edit is None:
                path.unlink()
            elif isinstance(edit, str):
                self.write(name, edit)
            else:
                for old, new in zip(edit[::2], edit[1::2], strict=True):
                    assert old in path.read_text(), old
                    path.write_text(path.read_text().replace(old, new))

    def reset(self):
        self.sh("git reset -q --hard main && git clean -qfd && find . -name __pycache__ -prune -exec rm -r {} +")

    def gate(self, *arguments, **options):
        """The exit code, and the kinds of the findings that stand."""
        code, result = self.json("gate", *arguments, **options)
        assert "findings" in result, result
        self.last = result
        return code, sorted({each["kind"] for each in result["findings"] if each["standing"] not in ("note", "waived")})
