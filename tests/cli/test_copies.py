import pytest

from tests.support import tree

BODY = "\n## Rules\n\n- Use tabs.\n- Use pnpm.\n- Tag releases.\n{}\n## Tests\n\nRun them all.\n"
CLAUDE = "# CLAUDE.md\n\nGuidance for Claude Code.\n" + BODY
AGENTS = "# Shop\n" + BODY


@pytest.mark.parametrize(
    ("fix", "version"), [("copy-there", "- Python 3.12.\n"), ("copy-here", "- Python 3.11.\n")]
)
def test_either_copy_takes_the_others_words_and_keeps_those_for_its_agent(run, write, root, fix, version):
    write({"CLAUDE.md": CLAUDE.format("- Python 3.11.\n"), "AGENTS.md": AGENTS.format("- Python 3.12.\n")})
    assert run("fix", "copies-differ").code == 1
    assert run("fix", "copies-differ", "--with", fix).code == 0
    assert tree(root) == {
        "CLAUDE.md": CLAUDE.format(version).encode(),
        "AGENTS.md": AGENTS.format(version).encode(),
    }


def test_what_only_one_copy_has_is_added_to_the_other_with_its_links_mended(run, write, root):
    copilot = ".github/copilot-instructions.md"
    write({"AGENTS.md": AGENTS.format("- Read [it](docs/a.md).\n"), copilot: AGENTS.format("")})
    assert run("fix", "copies-differ").code == 0
    assert (root / copilot).read_text() == AGENTS.format("- Read [it](../docs/a.md).\n")
    assert "copies-differ" not in run("check", "--json").out


def test_one_copy_imports_the_other_and_keeps_what_only_it_says(run, write, root):
    write({"CLAUDE.md": CLAUDE.format("- Be brief.\n"), "AGENTS.md": AGENTS.format("")})
    assert run("fix", "copies-differ", "--with", "import").code == 0
    assert (root / "CLAUDE.md").read_text() == (
        "# CLAUDE.md\n\n@AGENTS.md\n\nGuidance for Claude Code.\n\n## Rules\n\n- Be brief.\n"
    )
    assert (root / "AGENTS.md").read_text() == AGENTS.format("")
