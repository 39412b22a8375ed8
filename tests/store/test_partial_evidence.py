"""Known times where the main line of commits does not tell the whole story."""

import pytest

from tests.store import test_known
from tests.store.test_known import NEW, OLD, day
from tests.support import git

save, span = test_known.save, test_known.span


@pytest.mark.parametrize("kept_in", ["branch", "reflog", "stash"])
def test_words_that_stood_elsewhere_before_their_commit_may_be_of_any_age(save, span, root, write, kept_in):
    save(1, a="Tests run at night.\n")
    if kept_in == "stash":
        write({"memory/b.md": f"{OLD}\n"})
        git(root, "stash", "-qu", when=day(2))
    else:
        git(root, "switch", "-qc", "topic"), save(2, b=f"{OLD}\n"), git(root, "switch", "-q", "-")
    save(3, a=f"Tests run at night. {NEW}\n")
    git(root, *(["stash", "apply"] if kept_in == "stash" else ["merge", "--squash", "topic"]), "-q")
    save(4)
    if kept_in == "reflog":
        git(root, "branch", "-qD", "topic")
    (
        git(root, "switch", "-qc", "later"),
        save(5, a=f"{NEW} Builds are cached.\n"),
        git(root, "switch", "-q", "-"),
    )
    assert (span("8080"), span("9090")) == ((None, day(4), "git"), (day(1), day(3), "git"))


def test_what_was_read_from_a_partial_clone_is_not_kept_once_the_contents_are_there(save, run, root, scratch):
    save(1, a="Tests run at night.\n"), save(2, a=f"Tests run at night. {OLD}\n")
    save(3, a=None, b=f"Tests run at night. {OLD} More.\n")
    git(root, "config", "uploadpack.allowFilter", "true")
    git(scratch, "clone", "-q", "--filter=blob:none", root.as_uri(), "partial")

    def seen(at):
        return run("why", "8080", "--json", at=at).json[0]["known"], run("history", "memory/b.md", at=at).out

    assert seen(scratch / "partial")[0] == {"after": None, "by": day(3), "from": "git"}
    git(scratch / "partial", "log", "-p")
    assert seen(scratch / "partial") == seen(root)
