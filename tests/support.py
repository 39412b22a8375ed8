import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path

NOW = datetime(2026, 9, 1, 12, 0, tzinfo=UTC)
SHARED = Path(__file__).resolve().parents[2] / "shared"


def tree(root):
    """Every file below the root, git's own aside, with its bytes."""
    files = (path for path in root.rglob("*") if path.is_file())
    found = {path.relative_to(root).as_posix(): path for path in files}
    return {name: path.read_bytes() for name, path in found.items() if not name.startswith(".git/")}


def git(root, *args, when="2026-01-01T00:00:00Z"):
    settings = (
        "user.name=test",
        "user.email=test@example.invalid",
        "core.autocrlf=false",
        "maintenance.auto=0",
    )
    options = [word for setting in settings for word in ("-c", setting)]
    environment = os.environ | {"GIT_AUTHOR_DATE": str(when), "GIT_COMMITTER_DATE": str(when)}
    done = subprocess.run(
        ["git", *options, *args], cwd=root, env=environment, check=True, capture_output=True
    )
    return done.stdout.decode().strip()


def commit(root, when="2026-01-01T00:00:00Z", message="Update memory"):
    """Commits everything, starting a repository if need be, and returns the hash."""
    if not (root / ".git").exists():
        git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-q", "--allow-empty", "-m", message, when=when)
    return git(root, "rev-parse", "HEAD")


def apply(ws, plan):
    number = ws.writer.apply(plan)
    ws.scanner.scan([change.path for change in plan.changes])
    return number
