"""Any sequence of writes, undone in reverse, passes through the same bytes again."""

import shutil
import sqlite3
from contextlib import closing, contextmanager

import click
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from memdesk.cli.main import main
from tests.store.every_write import FILES, TIMES, WRITES, filled, lay_out
from tests.support import commit, git, tree

SAVED_AS = [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), str.rstrip]
# A shared timeline only grows: there, undo adds a file that retracts.
UNSHARED = [kind for kind, lines in WRITES.items() if "share" not in lines]
# These are final, are not journalled, or need more than one project. Each has tests of its own.
APART = {"forget", "changes", "move", "undo"}
APART |= {f"timeline {name}" for name in ("purge", "move", "import", "capture", "settle")}
TEXTS = ["Exports are Parquet.", "Retry five times.", "导出为 Parquet。", "Use pnpm, not npm."]


@pytest.fixture
def state(root, scratch):
    def now():
        folders = {path for path in root.rglob("*") if path.is_dir() and ".git" not in path.parts}
        return tree(root), folders, stored("SELECT * FROM marks WHERE kind != 'seen-versions'")

    def stored(sql):
        with closing(sqlite3.connect(scratch / "store/memdesk.db")) as db:
            return db.execute(sql).fetchall()

    now.operations = lambda: stored("SELECT number, undone FROM operations")
    return now


@pytest.mark.parametrize("kind", WRITES)
def test_each_kind_of_write_respells_no_time_and_is_undone_byte_for_byte(kind, run, write, root, state):
    lay_out(root, write)
    run("scan")
    for line in WRITES[kind]:
        before, count = state(), len(state.operations())
        outcome = run(*filled(line, run, root))
        assert outcome.code == 0 and len(state.operations()) == count + 1, outcome
    assert [time for time in TIMES if time.encode() not in b"".join(tree(root).values())] == []
    assert run("undo").code == 0
    assert state() == before


def test_every_command_that_writes_is_among_the_kinds():
    def writing(group, above=""):
        for name in group.list_commands(None):
            command = group.get_command(None, name)
            if isinstance(command, click.Group):
                yield from writing(command, f"{name} ")
            elif any(option.name == "dry_run" for option in command.params):
                yield f"{above}{name} "

    lines = [f"{line} " for own in WRITES.values() for line in own]
    left_out = {name.strip() for name in writing(main) if not any(line.startswith(name) for line in lines)}
    assert left_out - APART == set()


def test_forget_respells_no_time_of_another_memory(run, write, root):
    write(FILES)
    for id in ("retry-limit", run("search", "Fridays", "--json").json[0]["id"], "docs/adr/0001-queue.md"):
        assert run("forget", id, "--yes").code == 0
    assert [time for time in TIMES if time.encode() not in b"".join(tree(root).values())] == []


@contextmanager
def stashed(root, *flags):
    git(root, "stash", *flags)
    yield
    if git(root, "stash", "list"):
        git(root, "stash", "pop")


@contextmanager
def checked_out(root):
    commit(root)
    git(root, "checkout", "-q", "first")
    yield
    git(root, "checkout", "-q", "-f", "-")


@contextmanager
def moved(root, name):
    away = root.with_name("away")
    (root / name).rename(away)
    yield
    away.rename(root / name)


ABSENCES = [stashed, lambda root: stashed(root, "-u"), checked_out]
ABSENCES += [lambda root, name=name: moved(root, name) for name in ("notes", "memory")]


def test_any_writes_are_undone_in_reverse_whatever_git_or_a_move_did_between(
    run, write, root, scratch, state
):
    class Curating(RuleBasedStateMachine):
        @initialize(saved_as=st.sampled_from(SAVED_AS))
        def start(self, saved_as):
            for folder in (root, scratch / "store"):
                shutil.rmtree(folder, ignore_errors=True)
            lay_out(root, write, saved_as)
            git(root, "tag", "first")
            run("scan")
            self.earlier = []

        @rule(
            kinds=st.lists(st.sampled_from(UNSHARED), min_size=1, max_size=3),
            text=st.sampled_from(TEXTS),
            pick=st.integers(0, 11),
        )
        def write(self, kinds, text, pick):
            for line in (line for kind in kinds for line in WRITES[kind]):
                before, count = state(), len(state.operations())
                run(*filled(line, run, root, text, pick))
                if len(state.operations()) > count:
                    self.earlier.append(before)
                else:
                    assert state() == before

        @precondition(lambda self: self.earlier)
        @rule()
        def undo(self):
            assert run("undo").code == 0 and state() == self.earlier.pop()

        @precondition(lambda self: self.earlier)
        @rule(absence=st.sampled_from(ABSENCES))
        def try_undo_while_the_write_is_away(self, absence):
            files, earlier = tree(root), self.earlier[-1][0]
            written = [name for name in {*files, *earlier} if files.get(name) != earlier.get(name)]
            with absence(root):
                run("scan")
                away, operations = tree(root), state.operations()
                if any(away.get(name) in (None, earlier.get(name)) for name in written if name in files):
                    assert run("undo").code == 1
                    assert (tree(root), state.operations()) == (away, operations)
            assert tree(root) == files

        def teardown(self):
            while getattr(self, "earlier", None):
                self.undo()

    quick = settings(max_examples=6, stateful_step_count=7, phases=[Phase.generate])
    run_state_machine_as_test(Curating, settings=quick)
