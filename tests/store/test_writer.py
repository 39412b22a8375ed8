import errno
import os
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from memdesk.core.errors import MemdeskError, Refused, Stale
from memdesk.core.timeline.model import Source
from memdesk.store.files import settling
from memdesk.store.workspace import Workspace
from memdesk.store.writing import displaced, exchange
from memdesk.store.writing.operations import Operations
from memdesk.store.writing.writer import Writer
from tests.support import tree


def planned(ws, files):
    draft = ws.draft()
    for path, text in files.items():
        draft.replace(path, text)
    return draft.plan("write")


def test_a_line_appended_after_the_preview_refuses_the_plan(ws, root, write):
    write({"a.md": "one\n", "b.md": "two\n"})
    plan = planned(ws, {"a.md": "1\n", "b.md": "2\n"})
    write({"b.md": "two\nrival\n"})
    with pytest.raises(Stale, match=r"b\.md changed"):
        ws.writer.apply(plan)
    assert tree(root) == {"a.md": b"one\n", "b.md": b"two\nrival\n"}
    assert ws.journal.count() == 0


def test_a_command_plans_again_and_the_rivals_line_survives(run, root, write, monkeypatch):
    write({"MEMORY.md": "- Use tabs.\n"})
    id, apply, plans = run("list", "--json").json[0]["id"], Writer.apply, []

    def after_a_rival(self, plan, actor):
        if not plans:
            write({"MEMORY.md": "- Use tabs.\n- Rival line.\n"})
        plans.append(plan)
        return apply(self, plan, actor)

    monkeypatch.setattr(Writer, "apply", after_a_rival)
    assert run("edit", id, "--text", "Use spaces.", "--minor").code == 0
    assert len(plans) == 2
    assert tree(root) == {"MEMORY.md": b"- Use spaces.\n- Rival line.\n"}


@pytest.mark.parametrize("rival", [{"logs/1.md": "edited"}, {"logs/2.md": "new"}, {"policy.md": "new"}])
def test_a_plan_is_refused_when_something_that_it_only_read_has_changed(ws, write, rival):
    write({"logs/1.md": "log"})
    draft = ws.draft()
    draft.names("logs"), draft.text("logs/1.md"), draft.text("policy.md")
    draft.replace("a.md", "text")
    write(rival)
    with pytest.raises(Stale):
        ws.writer.apply(draft.plan("write"))


def test_the_mode_and_a_symlink_stay(ws, root, write):
    write({"real/a.md": "old"})
    (root / "real/a.md").chmod(0o660)
    (root / "link.md").symlink_to("real/a.md")
    ws.writer.apply(planned(ws, {"link.md": "new"}))
    assert (root / "link.md").is_symlink() and (root / "real/a.md").read_text() == "new"
    assert stat.S_IMODE((root / "real/a.md").stat().st_mode) == 0o660


def test_undo_gives_a_deleted_file_its_mode_and_removes_new_folders(ws, root, write):
    write({"a.md": "private"})
    (root / "a.md").chmod(0o600)
    ws.writer.apply(planned(ws, {"deep/er/a.md": "private", "a.md": None}))
    ws.writer.apply(ws.journal.plan_undo())
    assert os.listdir(root) == ["a.md"]
    assert stat.S_IMODE((root / "a.md").stat().st_mode) == 0o600


@pytest.mark.parametrize("locked", ["notes/b.md", "notes"])
def test_a_read_only_file_or_folder_refuses_the_whole_plan(ws, root, write, locked):
    write({"a.md": "one", "notes/b.md": "two"})
    before = tree(root)
    (root / locked).chmod(0o555)
    with pytest.raises(Refused, match=r"notes/b\.md.* read-only"):
        ws.writer.apply(planned(ws, {"a.md": "1", "notes/b.md": "2"}))
    (root / locked).chmod(0o755)
    assert tree(root) == before and ws.journal.count() == 0


def test_a_full_store_gives_a_message_and_touches_no_file(ws, root, write):
    write({"a.md": "one"})
    ws.durable.db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(MemdeskError, match="disk is full; check the disk's free space"):
        ws.writer.apply(planned(ws, {"a.md": os.urandom(50_000).hex()}))
    assert tree(root) == {"a.md": b"one"}


def test_a_file_system_without_links_is_still_written(ws, root, write, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "no links here")

    write({"a.md": "one"})
    monkeypatch.setattr(exchange, "native_exchange", lambda: None)
    monkeypatch.setattr(os, "link", refuse)
    ws.writer.apply(planned(ws, {"a.md": "1", "b.md": "2"}))
    assert tree(root) == {"a.md": b"1", "b.md": b"2"}


@pytest.mark.parametrize("store_elsewhere", [False, True])
def test_a_late_write_to_the_replaced_file_is_saved_and_reported(
    ws, root, write, monkeypatch, store_elsewhere
):
    def within_the_project(source, target, rename=os.rename):
        if root not in Path(target).parents:
            raise OSError(errno.EXDEV, "another file system")
        rename(source, target)

    monkeypatch.setattr(settling, "QUIET_SECONDS", 0.05)
    if store_elsewhere:
        monkeypatch.setattr(os, "rename", within_the_project)
    write({"MEMORY.md": "- old\n"})
    with (root / "MEMORY.md").open("a") as rival:
        ws.writer.apply(planned(ws, {"MEMORY.md": "- new\n"}))
        rival.write("- late\n")
    ws.scanner.scan()
    (saved,) = ws.displaced.rescued()
    assert saved.read_text() == "- old\n- late\n" and str(saved) in ws.take_warnings()[0]
    assert tree(root) == {"MEMORY.md": b"- new\n"}


def test_displaced_files_are_let_go_after_a_while(ws, write, monkeypatch):
    write({"a.md": "old"})
    ws.writer.apply(planned(ws, {"a.md": "new"}))
    assert list(tree(ws.places.data / "displaced").values()) == [b"old"]
    monkeypatch.setattr(displaced, "KEEP_SECONDS", 0)
    ws.writer.recover()
    assert not tree(ws.places.data / "displaced") and not ws.warnings


def test_a_displaced_file_is_watched_for_as_long_as_a_rival_has_it_open(ws, root, write, monkeypatch):
    monkeypatch.setattr(displaced, "KEEP_SECONDS", 0)
    monkeypatch.setattr(settling, "QUIET_SECONDS", 0)
    write({"a.md": "old"})
    with (root / "a.md").open("a") as rival:
        ws.writer.apply(planned(ws, {"a.md": "new"}))
        ws.writer.recover()
        rival.write(" late")
    ws.writer.recover()
    assert [path.read_text() for path in ws.displaced.rescued()] == ["old late"]


def test_hard_links_within_the_project_are_not_parted(ws, root, write):
    write({"CLAUDE.md": "old"})
    os.link(root / "CLAUDE.md", root / "AGENTS.md")
    with pytest.raises(Refused, match="hard links"):
        ws.writer.apply(planned(ws, {"CLAUDE.md": "new"}))
    assert tree(root) == {"CLAUDE.md": b"old", "AGENTS.md": b"old"}


def test_a_crashed_write_is_rolled_back_in_a_folder_that_was_renamed_since(ws, root, write, monkeypatch):
    def crash(*_):
        raise KeyboardInterrupt

    write({"notes/a.md": "old"})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Writer, "_commit", crash)
        patch.setattr(ws.writer.recovery, "roll_back", crash)
        ws.writer.apply(planned(ws, {"notes/a.md": "new"}))
    (root / "notes").rename(root / "memory")
    ws.writer.recover()
    assert tree(root) == {"memory/a.md": b"old"}


def capture(ws, content):
    return ws.timeline.plan_capture(Source("s1", "decision", "unknown", "test", content))


def test_a_timeline_change_that_cannot_apply_touches_no_file(ws, root, write):
    write({"a.md": "old"})
    inode, late = (root / "a.md").stat().st_ino, capture(ws, "one thing")
    ws.writer.apply(capture(ws, "another"))
    with pytest.raises(Refused):
        ws.writer.apply(replace(planned(ws, {"a.md": "new"}), timeline=late.timeline))
    assert (root / "a.md").stat().st_ino == inode and not (ws.places.data / "displaced").exists()


def test_an_agents_timeline_write_stands_when_only_the_journal_fails(ws, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("disk I/O error")

    monkeypatch.setattr(Operations, "begin", fail)
    assert ws.writer.apply(capture(ws, "kept"), actor="agent") is None
    assert ws.timeline.source("s1").content == "kept"


def test_writers_take_turns(root, write):
    def add(number):
        ws = Workspace(root)
        with ws.lock:
            ws.writer.apply(planned(ws, {"a.md": ws.disk.text("a.md") + f"{number}\n"}))
        ws.close()

    write({"a.md": "\n"})
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(12)))
    assert sorted(map(int, (root / "a.md").read_text().split())) == list(range(12))


def test_a_scan_neither_waits_for_a_live_write_nor_rolls_it_back(ws, root, write, monkeypatch):
    def scan_meanwhile(_folder):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(ws.scanner.scan).result()

    write({"MEMORY.md": "- Old words.\n"})
    ws.scanner.scan()
    monkeypatch.setattr("memdesk.store.writing.writer.sync_folder", scan_meanwhile)
    ws.writer.apply(planned(ws, {"MEMORY.md": "- New words.\n"}))
    assert tree(root) == {"MEMORY.md": b"- New words.\n"}
    assert [revision.origin for revision in ws.history.revisions("MEMORY.md")] == ["scan", "memdesk"]


@pytest.mark.parametrize("call", ["rename", "replace"])
@pytest.mark.parametrize("denials", [2, 100])
def test_a_target_that_is_open_elsewhere_is_tried_again_and_then_refused_cleanly(
    ws, root, write, monkeypatch, call, denials
):
    """Windows, which has no atomic exchange, answers so."""
    real, left = getattr(os, call), iter(range(denials, 0, -1))

    def denied(source, target):
        if Path(target).name == "b.md" and next(left, 0):
            raise PermissionError(errno.EACCES, "Access is denied")
        real(source, target)

    write({"a.md": "one", "b.md": "two"})
    monkeypatch.setattr(exchange, "native_exchange", lambda: None)
    monkeypatch.setattr(exchange, "RETRY_SECONDS", (0, 0, 0))
    monkeypatch.setattr(os, call, denied)
    plan = planned(ws, {"a.md": "1", "b.md": "2"})
    if denials == 2:
        ws.writer.apply(plan)
        assert tree(root) == {"a.md": b"1", "b.md": b"2"}
        return
    with pytest.raises(Refused, match=r"b\.md: it is open in another program.* nothing was written"):
        ws.writer.apply(plan)
    assert tree(root) == {"a.md": b"one", "b.md": b"two"} and ws.journal.count() == 0
