import json
import re
import subprocess

import pytest

from tests.stand_ins import answer, finding, installer

PRIVATE = "The vault lies under the stairs.\n"


@pytest.fixture
def commit(root):
    subprocess.run(["git", "init", "-q", root], check=True)
    return lambda: subprocess.run(["git", "-C", root, "add", "-A"], check=True)


@pytest.fixture
def sent(run):
    return lambda: "".join(packet["prompt"] for packet in run("audit", "packets", "--json").json)


def test_no_at_sign_reaches_a_program_unescaped_and_quotes_still_match(
    scratch, write, run, tmp_path, monkeypatch
):
    write({"MEMORY.md": "- Read @~/private.txt first.\n- Never read \\@notes or (@/etc/x).\n- Mail a@b.\n"})
    quotes = ("MEMORY.md", "Read \\@~/private.txt"), ("MEMORY.md", "read \\@notes")
    reply = answer(finding(*quotes, fix=("MEMORY.md", "Read \\@~/private.txt", "Read \\@rules.md")))
    seen = f"json.dump([prompt, dict(os.environ)], open({str(scratch / 'seen')!r}, 'w'))"
    program = installer(tmp_path, monkeypatch)(f"import json; {seen}; print({reply!r})")
    assert run("audit", "run", "--yes", "--json", "--command", program).json["accepted"] == 1
    prompt, environment = json.loads((scratch / "seen").read_text())
    assert not re.search(r"(?<!\\)@", prompt) and environment["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"
    assert "Read @rules.md" in json.dumps(run("conflicts", "list", "--json").json)


@pytest.mark.parametrize(
    ("files", "link", "target"),
    [
        ({".env": PRIVATE}, "AGENTS.md", ".env"),
        ({"private/diary.md": PRIVATE}, "AGENTS.md", "private/diary.md"),
        ({".git/notes.md": PRIVATE}, "AGENTS.md", ".git/notes.md"),
        ({"private/diary.md": PRIVATE, "CLAUDE.md": "Be kind.\n\n@private/diary.md\n"}, None, "private"),
    ],
)
def test_an_ignored_file_that_the_project_points_to_is_sent_only_once_trusted(
    root, write, run, commit, sent, files, link, target
):
    write({".gitignore": ".env\nprivate/\n", "CLAUDE.md": "Be kind.\n", **files})
    if link:
        (root / link).symlink_to(target)
    commit()
    assert "Be kind." in sent() and "stairs" not in sent()
    assert f"memdesk trust {target}" in run("audit", "packets").err
    run("trust", str(root / target))
    assert "stairs" in sent()


def test_the_question_lists_the_files_and_sets_apart_the_private_ones(scratch, write, run, commit):
    write({".gitignore": "*.local.md\n", "CLAUDE.md": "Be kind.\n", "CLAUDE.local.md": "Be brief.\n"})
    (scratch / "claude").mkdir(exist_ok=True)
    (scratch / "claude/CLAUDE.md").write_text("Be quick.\n")
    commit()
    question = run("audit", "run", "--command", "git", input="n\n").err
    assert "Files: CLAUDE.md\nIgnored by git: CLAUDE.local.md\n" in question and " tokens)" in question
    assert f"Outside the project: {scratch}/claude/CLAUDE.md\n" in question


def test_the_warning_about_a_credential_can_take_the_value_out(root, write, run):
    key = "-----BEGIN " + "PRIVATE KEY-----\r\nMIIEvQIBADANBgkqhkiG9w0B\r\n-----END " + "PRIVATE KEY-----"
    write({"CLAUDE.md": f"- Log in with PASSWORD=Tr0ub4dor;3xyz daily.\r\n\r\n{key}\r\n\r\nBe kind.\r\n"})
    assert run("fix", "secret-material", "--with", "mask").code == 0
    left = b"- Log in with PASSWORD=[redacted] daily.\r\n\r\n[redacted]\r\n\r\nBe kind.\r\n"
    assert (root / "CLAUDE.md").read_bytes() == left
