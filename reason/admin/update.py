"""Update or roll back to a release: a tag of the git repository that this copy was installed from."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.version import InvalidVersion, Version

from reason.admin.installer import detect_installer, installed_extras, run_command
from reason_contracts import ENGINE_VERSION, __version__
from reason_contracts.errors import ReleaseError, suggest
from reason_contracts.extras import DISTRIBUTION, recorded_origin
from reason_contracts.results.install import Update

_VERSION_FILE = "contracts/reason_contracts/__init__.py"


def _origin() -> str:
    recorded = recorded_origin()
    if recorded.get("vcs_info", {}).get("vcs") == "git":
        return str(recorded["url"])
    if recorded.get("dir_info", {}).get("editable"):
        raise ReleaseError("this copy is an editable install; update its checkout with git")
    if "dir_info" in recorded and Path(url2pathname(urlsplit(recorded["url"]).path), ".git").exists():
        return str(recorded["url"])
    raise ReleaseError("this copy came from no git origin; install the new wheel, or once from git+URL")


def _git(*arguments: str | Path) -> str:
    return run_command(["git", *map(str, arguments)]).stdout.head.decode(errors="replace").strip()


def _releases(origin: str) -> dict[Version, str]:
    tags = re.findall(r"\trefs/tags/(v\d[\w.]*)$", _git("ls-remote", "--tags", "--refs", "--", origin), re.MULTILINE)
    return {version: tag for tag in tags if (version := _version(tag))}


def _version(text: str) -> Version | None:
    try:
        return Version(text)
    except InvalidVersion:
        return None


def plan(wanted: str | None, *, rollback: bool, signer: str | None) -> Update:
    """Plan a change to `wanted`, or else to the newest release that is no pre-release. Nothing is changed."""
    origin, current = _origin(), Version(__version__)
    releases = _releases(origin)
    target = max([current, *(v for v in releases if not v.is_prerelease)]) if wanted is None else _version(wanted)
    if target is None or (wanted is not None and target not in releases):
        raise ReleaseError(f"{origin} has no release {wanted}; {suggest('', map(str, sorted(releases, reverse=True)))}")
    if target != current and (target < current) != rollback:
        raise ReleaseError(f"this is {current}, so going to {target} takes --{'version' if rollback else 'rollback'}")
    update = Update(
        operation="rollback" if rollback else "update",
        installer=detect_installer().name,
        origin=origin,
        current_cli_version=__version__,
        current_engine_version=ENGINE_VERSION,
        target_cli_version=str(target),
        target_engine_version=ENGINE_VERSION,
        direction="none" if target == current else "downgrade" if rollback else "upgrade",
    )
    if target != current:
        update.tag = releases[target]
        _inspect_tag(update, f"refs/tags/{update.tag}", signer)
    return update


def _inspect_tag(update: Update, tag: str, signer: str | None) -> None:
    """Fetch the tag, check its signature and version, and record its commit and engine version in `update`."""
    with TemporaryDirectory() as folder:
        _git("init", "--quiet", "--bare", folder)
        git_dir = ("--git-dir", folder)
        _git(*git_dir, "fetch", "--quiet", "--depth=1", "--", update.origin, f"{tag}:{tag}")
        update.commit = _git(*git_dir, "rev-parse", f"{tag}^{{commit}}")
        if signer:
            _verify_signature(git_dir, tag, signer, Path(folder))
            update.signature = "verified"
        stated = dict(re.findall(r'(?m)^(\w+) = "(.+)"$', _git(*git_dir, "show", f"{update.commit}:{_VERSION_FILE}")))
    # Otherwise an old, validly signed release could be served again under a new name.
    if _version(stated.get("__version__", "")) != Version(update.target_cli_version):
        raise ReleaseError(f"the tag {update.tag} holds another version than it names")
    update.target_engine_version = stated.get("ENGINE_VERSION", "unknown")
    update.engine_change = update.target_engine_version != ENGINE_VERSION


def _verify_signature(git_dir: Sequence[str], tag: str, signer: str, folder: Path) -> None:
    """Require that `signer` signed the tag. Git alone would accept any key that GnuPG knows."""
    refusal = f"{tag.removeprefix('refs/tags/')} is not signed by update.signer; nothing was changed"
    is_ssh = "-" in signer
    (allowed := folder / "signers").write_text(f"owner {signer}\n" if is_ssh else "")
    command = ["git", *git_dir, "-c", f"gpg.ssh.allowedSignersFile={allowed}", "verify-tag", "--raw", tag]
    output = run_command(command, failure_message=refusal).stderr.head.decode(errors="replace")
    by_key = rf"^\[GNUPG:\] VALIDSIG (?:.* )?{re.escape(signer.replace(' ', '').upper())}\b"
    if not re.search(r'\AGood "git" signature for owner ' if is_ssh else by_key, output, re.MULTILINE):
        raise ReleaseError(refusal)


def apply(update: Update) -> None:
    """Install the planned commit, and not the tag, which could have been moved since."""
    installer, source = detect_installer(), f"git+{update.origin}@{update.commit}"
    # pip keeps the extras, but pipx and `uv tool` rebuild the environment.
    kept = ",".join(installed_extras() if installer.environment else ())
    run_command([*installer.install, f"{DISTRIBUTION}[{kept}] @ {source}" if kept else source], installer.environment)
    installed = run_command([sys.executable, "-P", "-m", "reason", "--version"]).stdout.head.decode().split()[1]
    if _version(installed) != Version(update.target_cli_version):
        raise ReleaseError(f"{installer.name} finished, but this copy is {installed}; install it by hand")
    update.applied = True
