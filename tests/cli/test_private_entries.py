"""Text that must not reach `.memdesk/`, or come back through it."""

import pytest

from tests.cli.clones import Clone
from tests.support import git

SECRET = "The vault opens with swordfish on weekdays."
TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ2rS4tU6vW8xY0zC1dF2"
DECISION = f"---\nname: Vault\ntype: decision\ndate: 2026-01-02\n---\n{SECRET}\n"


@pytest.fixture
def ann(tmp_path):
    clone = Clone(tmp_path, "ann")
    clone.write("memory/MEMORY.md", "# Memory\n")
    clone.write("memory/vault.md", DECISION)
    return clone


def shared(clone, text):
    return any(text.encode() in data for data in clone.files().values())


@pytest.mark.parametrize("shared_first", [True, False])
def test_a_decision_from_an_ignored_file_is_shared_only_by_name(ann, shared_first):
    ann.write(".gitignore", "memory/\n")
    steps = [("share",), ("timeline", "adopt", "--under", "memory")]
    said = [ann(*step).err for step in (steps if shared_first else steps[::-1])][-1]
    assert "2026-01-vault stays private, since it cites a copy of memory/vault.md, which git ignores" in said
    ann("timeline", "edit", "2026-01-vault", "--tag", "keys"), ann("share")
    assert ann.entries()["2026-01-vault"]["private"] and not shared(ann, "swordfish")
    ann("share", "--include", "2026-01-vault")
    assert shared(ann, SECRET) and len(ann.history("2026-01-vault")) == 2


def test_an_entry_with_a_credential_stays_private_however_it_comes(tmp_path, ann):
    bob = Clone(tmp_path, "bob")
    bob.add("imported", f"Use {TOKEN}.")
    (tmp_path / "export").write_text(bob("timeline", "export").out)
    ann.add("earlier", f"Use {TOKEN}.")
    ann.add("plain")
    said = ann("share").err + ann.add("later", f"Use {TOKEN}!").err
    said += ann("timeline", "import", tmp_path / "export").err
    assert said.count("stays private, since it looks like it holds a credential") == 3 and TOKEN not in said
    assert [id for id, entry in ann.entries().items() if not entry.get("private")] == ["plain"]
    assert not shared(ann, TOKEN)


@pytest.mark.parametrize("change", [("--summary", f"Use {TOKEN}."), ("--source", "decision:memory/vault.md")])
def test_an_edit_that_would_disclose_is_refused_until_the_person_insists(ann, change):
    ann.write(".gitignore", "memory/\n")
    ann("share"), ann.add("queue")
    before = ann.files()
    assert "--share-anyway" in ann.attempt("timeline", "edit", "queue", *change).err and ann.files() == before
    ann("timeline", "edit", "queue", *change, "--share-anyway")
    assert ann("timeline", "edit", "queue", "--tag", "keys", "--json").json["entry"]["version"] == 3


def test_an_entry_may_link_to_an_ignored_note_but_not_quote_it(ann):
    ann.write(".gitignore", "memory/\n")
    ann("share")
    for entry, summary in (("links", "See the note."), ("quotes", f"Because: {SECRET}")):
        ann.add(entry, summary, "--memory", "memory/vault.md")
    assert {id: e.get("private") for id, e in ann.entries().items()} == {"links": None, "quotes": True}


@pytest.fixture
def merged(ann):
    """An entry on a branch quotes a note, which is then forgotten on main."""

    def merge():
        ann("share"), ann.add("left", f"By chance. {SECRET}"), ann.commit()
        git(ann.root, "switch", "-qc", "topic")
        ann.add("vault-rule", f"As the note says: {SECRET.upper()}"), ann.commit()
        git(ann.root, "switch", "-q", "main")
        ann("forget", "memory/vault.md", "--yes"), ann.commit()
        git(ann.root, "merge", "-q", "--no-edit", "topic")
        return next(name for name, data in ann.files("versions").items() if b"vault-rule" in data)

    return merge


def test_a_quotation_that_a_merge_brings_stays_hidden_in_every_clone(tmp_path, ann, merged):
    file = merged()
    for clone in (ann, Clone(tmp_path, "bob", ann)):
        outcome = clone.attempt("timeline", "history", "vault-rule")
        assert outcome.code == 1 and "SWORDFISH" not in outcome.out + outcome.err
        assert file in [
            f["path"] for f in clone.attempt("check", "--json").json if f["code"] == "shared-file"
        ]
        assert list(clone.entries()) == ["left"]
    ann("share")
    assert file in ann.files()
    ann("share", "--drop", file)
    assert not shared(ann, "SWORDFISH") and list(ann.entries()) == ["left"]


def test_a_hidden_quotation_can_be_shown_again_and_the_words_written_on_purpose(ann, merged):
    ann("share", "--include", merged())
    ann.add("again", f"On purpose. {SECRET}")
    assert sorted(ann.entries()) == ["again", "left", "vault-rule"]


def test_no_hash_of_an_ignored_note_is_committed_yet_its_quotation_is_hidden_here(ann, merged):
    ann.write(".gitignore", "memory/\n")
    merged()
    assert (list(ann.entries()), ann.files("purged")) == (["left"], {})


def test_forgetting_a_memory_that_a_shared_entry_links_to_leaves_no_fork(ann):
    ann.add("queue", "Use SQS.", "--memory", "memory/vault.md"), ann.edit("queue", "Use Postgres.")
    ann("share")
    said = ann("forget", "memory/vault.md", "--yes").err + ann("timeline", "list").err
    assert "memdesk share" not in said and "shared already" in ann("share").out
    assert [version["forked"] for version in ann.history("queue")] == [False, False]
