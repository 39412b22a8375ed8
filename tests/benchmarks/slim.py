"""Slims copies of real projects, and asks the real Claude Code what it then sends.

    SEALED_BINS=.../node_modules/.bin python -m tests.benchmarks.slim PROJECT...

A copy has the project's Markdown, and an empty file for each other one, so none of its hooks can run.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def strings(value):
    if isinstance(value, dict | list):
        return "\n".join(map(strings, value.values() if isinstance(value, dict) else value))
    return value if isinstance(value, str) else ""


def ask_claude(folder, files):
    """Runs sealed. Prints the first request, and the one after each of the files is read."""
    from rig import Project, requests

    project = Project({})
    shutil.copytree(folder, project.root, symlinks=True, dirs_exist_ok=True)
    project.run("claude -p hello", *(("Read", {"file_path": str(project.root / f)}) for f in files), "Done.")
    print(json.dumps([strings(json.loads(request)) for request in requests]))


def sent(work, folder, files=()):
    from tests.support import SHARED

    rig = (SHARED / "tools/agents").resolve()
    shutil.copy(__file__, work / "ask.py")
    inside = ["env", f"PYTHONPATH={rig}", "python3", "-B", "ask.py", "--ask", folder, *files]
    return json.loads(subprocess.run([rig / "sealed", work, *inside], capture_output=True, check=True).stdout)


def copy_harmless(project, copy):
    names = subprocess.run(["git", "ls-files", "-z"], cwd=project, capture_output=True, text=True).stdout
    for name in filter(None, names.split("\0")):
        source, target = project / name, copy / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".md") and source.exists():
            shutil.copy(source, target, follow_symlinks=False)
        elif source.is_file():
            target.write_text("{}\n" if name.endswith(".json") else "\n")


def sentences(files):
    """With no link targets, which are respelled."""
    from memdesk.core.markdown.document import Document
    from memdesk.core.markdown.passages import passages

    found = (passage for text in files for passage in passages(Document(text.decode()).lines))
    return {re.sub(r"\]\([^)]*\)", "", passage.text) for passage in found}


def measure(work, project, empty):
    from memdesk.store.workspace import Workspace
    from tests.support import apply, tree

    copy = work / project.name
    copy_harmless(project, copy)
    ws = Workspace(copy)
    ws.scanner.scan()
    before, was, (context,) = tree(copy), len(sent(work, copy)[0]) - empty, ws.contexts.all("claude")
    plan = ws.slimming.plan("claude")
    apply(ws, plan)
    after, paths = tree(copy), [change.path for change in plan.changes]
    lost = sentences(before[p] for p in paths if p in before) - sentences(after[p] for p in paths)
    scoped = {}
    for rule in ws.contexts.loadings().scoped_rules:
        if rule.path in paths:
            words = max(after[rule.path].decode().splitlines(), key=len).strip()
            scoped[words] = next(name for name in sorted(before) if rule.globs.matches(name))
    requests = sent(work, copy, dict.fromkeys(scoped.values()))
    arrived = sum(words not in requests[0] and words in requests[-1] for words in scoped)
    (slimmed,), now = ws.contexts.all("claude"), len(requests[0]) - empty
    apply(ws, ws.journal.plan_undo())
    print(
        f"{project.name}: memdesk counts {context.chars:,} -> {slimmed.chars:,}",
        f"Claude Code sends {was:,} -> {now:,} ({1 - now / was:.0%} off)",
        f"{len(after) - len(before)} new files; {arrived} of {len(scoped)} scoped rules arrive",
        f"{len(lost)} sentences lost; undo exact: {tree(copy) == before}",
        *lost,
        sep="\n  ",
    )


def main(projects):
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        os.environ.update({name: str(work / name) for name in ("HOME", "CLAUDE_CONFIG_DIR", "MEMDESK_HOME")})
        (work / "empty").mkdir()
        empty = len(sent(work, work / "empty")[0])
        for project in projects:
            measure(work, Path(project).resolve(), empty)


if __name__ == "__main__":
    ask_claude(sys.argv[2], sys.argv[3:]) if sys.argv[1] == "--ask" else main(sys.argv[1:])
