"""Holds the readers of chats, and a promotion, against the real programs and a mock model.

With memdesk and the programs on $SEALED_BINS, and RIG the folder ../shared/tools/agents:

    cp tests/benchmarks/real_chats.py DIR && $RIG/sealed DIR env PYTHONPATH=$RIG python -B real_chats.py
"""

import json
import sys

import rig

RULE = "Install packages with pnpm, never npm."
SAID = "no, we use pnpm here", "why npm again?", "remember that tags are signed"
FILES = {f"memory/{name}.md": f"About {name}.\n" for name in ("read", "printed", "rewritten", "unopened")}
FILES["memory/MEMORY.md"] = "".join(f"- [{path}]({path[7:]})\n" for path in FILES)
NEW = "About rewritten.\nSign each tag.\n"
PATCH = """apply_patch <<'E'
*** Begin Patch
*** Update File: memory/rewritten.md
@@
 About rewritten.
+Sign each tag.
*** End Patch
E"""
COMMANDS = {
    "claude": ("claude --allowedTools Bash,Agent --permission-mode acceptEdits -p", "CLAUDE.md", "-c"),
    "codex": ("codex exec --dangerously-bypass-approvals-and-sandbox", "AGENTS.md", "resume --last"),
    "gemini": ("gemini -m gemini-2.5-pro --yolo", "GEMINI.md", "-r latest"),
}


def tools(agent, root):
    """The calls that open two notes, and those that rewrite a third."""
    if agent == "codex":
        commands = "sed -n 1,9p memory/read.md", "cat memory/printed.md", "cat memory/rewritten.md", PATCH
        return [("exec_command", {"cmd": command}) for command in commands]
    read, shell, write = (
        ("Read", "Bash", "Write") if agent == "claude" else ("read_file", "run_shell_command", "write_file")
    )
    return [
        (read, {"file_path": f"{root}/memory/read.md"}),
        (shell, {"command": "cat memory/printed.md"}),
        (read, {"file_path": f"{root}/memory/rewritten.md"}),
        (write, {"file_path": f"{root}/memory/rewritten.md", "content": NEW}),
    ]


def faults(agent):
    program, rules, resume = COMMANDS[agent]
    project = rig.Project(FILES | {rules: "- Indent with tabs.\n"})
    calls, prompt = tools(agent, project.root), "-p " * (agent == "gemini")

    def memdesk(words):
        return json.loads(project.run(f"memdesk {words} --json"))

    project.run(f"{program} {prompt}'{SAID[0]}'", *calls[:2], "The agent's words.")
    project.run(f"{program} {prompt}'{SAID[1]}'", calls[0], "Done.")
    project.run(f"{program} {resume} {prompt}'{SAID[2]}'", *calls[2:], "Done.")
    uses = {note["path"]: note["uses"] for note in memdesk("refresh --notes --dry-run") if note["uses"]}
    if uses != {"memory/read.md": 2, "memory/printed.md": 1}:
        yield f"opened: {uses}"
    if (talk := memdesk("why 'sign each tag'")[0]["conversation"]) is None or talk["said"] != SAID[2]:
        yield f"why: {talk}"
    (packet,) = memdesk("audit packets --chats")
    lines = packet["prompt"].splitlines()
    if (typed := tuple(line[8:] for line in lines if line.startswith("PERSON: "))) != SAID:
        yield f"typed: {typed}"
    sessions = [json.loads(line.partition(" SESSION ")[2]) for line in lines if ' SESSION "' in line]
    sightings = [{"session": id, "quote": quote} for id, quote in zip(sessions, SAID, strict=False)]
    answer = {"lessons": [{"content": RULE, "type": "correction", "sightings": sightings}]}
    (project.home / "answer.json").write_text(json.dumps(answer))
    memdesk(f"audit answer {packet['id']} ~/answer.json")
    memdesk(f"staging promote {memdesk('staging list')[0]['id']}")
    project.run(rig.HELLO[agent])
    if RULE not in rig.requests[0]:
        yield "the promoted correction is not in the next session's first request"


if __name__ == "__main__":
    found = {agent: list(faults(agent)) for agent in sys.argv[1:] or COMMANDS}
    for agent, own in found.items():
        print(f"{agent}: {'; '.join(own) or 'as expected'}")
    sys.exit(any(found.values()))
