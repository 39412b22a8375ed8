"""Small programs that play the person's agent, and the answers that they give."""

import json
import shutil
import sys


def finding(a, b, kind="conflict", reason="They disagree.", fix=None):
    """`a` and `b` are a path and a quote; `fix` is a path, the old words and the new."""
    sides = {name: {"path": path, "quote": quote} for name, (path, quote) in (("a", a), ("b", b))}
    fixes = {"fix": dict(zip(("path", "old", "new"), fix, strict=True))} if fix else {}
    return {"kind": kind, "reason": reason, **sides, **fixes}


def answer(*findings):
    return json.dumps({"findings": findings})


def claim(quote, holds, proof, fix=None, path="CLAUDE.md"):
    """`fix` is the old words and the new."""
    fixes = {"fix": dict(zip(("old", "new"), fix, strict=True))} if fix else {}
    verdict = "true" if holds else "false"
    return {"path": path, "quote": quote, "verdict": verdict, "reason": "So it is.", "proof": proof, **fixes}


def claims(*given, **more):
    return json.dumps({"claims": given, **more})


def installer(tmp_path, monkeypatch):
    """Leaves only stand-ins and git on the PATH, so that no real agent can be found."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))

    def install(code, name="agent"):
        opening = f"#!{sys.executable} -IS\nimport os, sys, time\nprompt = sys.stdin.read()\n"
        (folder / name).write_text(f"{opening}{code}\n")
        (folder / name).chmod(0o755)
        return str(folder / name)

    return install
