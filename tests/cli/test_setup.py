import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memdesk.core.setup.json_text import added


def files(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }


def read(root, name):
    return (tomllib.loads if name.endswith("toml") else json.loads)((root / name).read_text("utf-8-sig"))


@pytest.mark.parametrize(
    ("agent", "servers", "table", "hooks", "event"),
    [
        ("claude", ".mcp.json", "mcpServers", ".claude/settings.json", "SessionStart"),
        ("codex", ".codex/config.toml", "mcp_servers", ".codex/hooks.json", "SessionStart"),
        ("gemini", ".gemini/settings.json", "mcpServers", ".gemini/settings.json", "SessionStart"),
        ("cursor", ".cursor/mcp.json", "mcpServers", ".cursor/hooks.json", "sessionStart"),
    ],
)
def test_setup_is_previewed_written_once_and_undone(run, root, scratch, agent, servers, table, hooks, event):
    assert f"+++ b/{hooks}" in run("setup", agent, "--dry-run").out
    assert not files(root)
    assert run("setup", agent).code == 0
    written = files(root)
    assert set(written) == {servers, hooks}
    assert read(root, servers)[table]["memdesk"]["args"][0] == "mcp"
    assert "memdesk brief" in str(read(root, hooks)["hooks"][event])
    assert "already" in run("setup", agent).out
    assert files(root) == written
    assert run("undo").code == 0
    assert not list(root.iterdir()) + list((scratch / "home").iterdir())


def test_codex_is_told_to_pass_on_the_store_and_keeps_its_comments(run, write, root):
    before = '# mine\r\nmodel = "o3"  # why\r\n\r\n[mcp_servers.docs]\r\ncommand = "docs"\r\n'
    write({".codex/config.toml": before})
    run("setup", "codex")
    assert files(root)[".codex/config.toml"].startswith(before.encode() + b"\r\n[mcp_servers.memdesk]\r\n")
    assert "MEMDESK_HOME" in read(root, ".codex/config.toml")["mcp_servers"]["memdesk"]["env_vars"]


def test_other_hooks_and_a_persons_own_registration_stay(run, write, root):
    own = '{"mcpServers": {"memdesk": {"command": "uvx", "args": ["memdesk", "mcp"]}}}'
    theirs = [{"hooks": [{"type": "command", "command": "/opt/bin/memdesk scan"}]}]
    settings = {"hooks": {"SessionStart": theirs, "PostToolUse": theirs}, "model": "é"}
    write({".mcp.json": own, ".claude/settings.json": "\ufeff" + json.dumps(settings, indent="\t")})
    assert ".mcp.json has its own mcpServers.memdesk" in run("setup", "claude").err
    hooks = read(root, ".claude/settings.json")["hooks"]
    assert (hooks["PostToolUse"][:-1], hooks["SessionStart"][:1], len(hooks["SessionStart"])) == (
        theirs,
        theirs,
        2,
    )
    assert "memdesk hook claude" in str(hooks["PostToolUse"][-1])
    assert files(root)[".mcp.json"] == own.encode()


@pytest.mark.parametrize(
    ("agent", "name", "text", "said"),
    [
        ("claude", ".claude/settings.json", '{\n"a": 1,\n// note\n}', "line 3"),
        ("claude", ".claude/settings.json", '{"hooks": {"SessionStart": null}}', "not a list"),
        ("cursor", ".cursor/hooks.json", '{"hooks": []}', "hooks is not an object"),
        ("cursor", ".cursor/mcp.json", "[]", "not an object"),
        ("codex", ".codex/config.toml", "[broken", "cannot be parsed"),
        ("codex", ".codex/config.toml", 'mcp_servers = { docs = { command = "d" } }', "by hand"),
    ],
)
def test_a_file_that_cannot_take_it_is_named_and_nothing_is_written(
    run, write, root, agent, name, text, said
):
    write({name: text})
    outcome = run("setup", agent)
    assert (outcome.code, name in outcome.err, said in outcome.err) == (1, True, True)
    assert files(root) == {name: text.encode()}


def test_a_link_out_of_the_project_is_not_written_through(run, root, scratch):
    (root / ".claude").symlink_to(scratch / "home")
    assert "out of the project" in run("setup", "claude").err
    assert not files(scratch / "home")


@pytest.mark.skipif(os.name == "nt", reason="the hook is run by sh")
def test_the_hook_as_written_briefs_the_agent_from_any_folder(run, write, root, scratch):
    write({"MEMORY.md": "- The kiln listens on port 7000.\n- The kiln listens on port 8000.\n"})
    run("setup", "claude")
    hook = read(root, ".claude/settings.json")["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    environment = os.environ | {
        "CLAUDE_PROJECT_DIR": str(root),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    }
    said = subprocess.run(
        ["/bin/sh", "-c", hook], cwd=scratch, env=environment, capture_output=True, check=True
    )
    assert b"MEMORY.md:2" in said.stdout


VALUES = st.recursive(
    st.none() | st.integers() | st.text(',:}"\\é a'),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text('}",a'), inner, max_size=2),
    max_leaves=4,
)


@given(
    st.dictionaries(st.text('}",a'), VALUES, max_size=3),
    st.none() | st.lists(VALUES, max_size=2),
    st.sampled_from([None, 0, 4, "\t"]),
)
def test_adding_to_json_only_inserts(others, hooks, indent):
    before = json.dumps(others | ({} if hooks is None else {"hooks": {"Start": hooks}}), indent=indent)
    after = added(before, ("hooks", "Start"), [{"command": "x"}])
    assert json.loads(after) == others | {"hooks": {"Start": [*(hooks or []), {"command": "x"}]}}
    rest = iter(after)
    assert all(character in rest for character in before)
