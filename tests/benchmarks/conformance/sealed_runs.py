"""Runs inside the seal, with nothing of memdesk: reads samples.json, and prints what each agent sent."""

import json
import os
import sys
from pathlib import Path

import rig

_OPENCODE = {"model": "anthropic/claude-sonnet-4-5", "autoupdate": False}
_OPENCODE["provider"] = {"anthropic": {"options": {"baseURL": f"{rig.URL}/v1"}}}
os.environ.update(OPENCODE_CONFIG_CONTENT=json.dumps(_OPENCODE), OPENCODE_DISABLE_MODELS_FETCH="1")
HELLO = rig.HELLO | {"opencode": "opencode run --title hello hello"}


def texts(value):
    if isinstance(value, str):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from texts(inner)


def observe(sample, source):
    project = rig.Project(sample["files"], sample["codex_settings"])
    for name, target in sample["links"].items():
        project.path(name).symlink_to(target)
    read = (
        [("Read", {"file_path": str(project.path(source))}), "Done."] if sample["agent"] == "claude" else []
    )
    said = project.run(f"{HELLO[sample['agent']]} 2>&1", *read)
    if not rig.requests:
        sys.exit(f"{sample['agent']} sent nothing for seed {sample['seed']}: {said}")
    first, last = ("\n".join(texts(json.loads(rig.requests[at]))) for at in (0, -1))
    version = project.run(f"{sample['agent']} --version").strip() if sample["seed"] < 0 else ""
    return {
        "root": str(project.root),
        "home": str(project.home),
        "first": first,
        "last": last,
        "version": version,
    }


print(json.dumps([observe(sample, sys.argv[1]) for sample in json.loads(Path("samples.json").read_text())]))
