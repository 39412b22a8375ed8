"""Any sequence of the real actions, undone in reverse, passes through the same bytes again."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from memdesk.core.errors import Refused
from memdesk.store.workspace import Workspace
from tests.layers import fact, layer, logs
from tests.support import NOW, apply, tree

FILES = {
    **layer(fact("export-format", "Exports are CSV."), fact("retry-limit", "Retry three times.")),
    **logs(4, {1: "export-format", 3: "retry-limit"}),
    "notes/MEMORY.md": "# Memory\n\n- [Editor](editor.md) — vim\n- Indent with tabs.\n- Deploy on Fridays.\n",
    "notes/editor.md": "---\nname: Editor\ndescription: vim\ntype: user\n---\n\nThe editor is vim.\n",
    "notes/staging.md": "# Memory Staging\n\n"
    "- [2×] [project] Invoices are per tenant :: 2026-08-02 → 2026-08-30\n"
    "- [1×] [persona] Works late :: 2026-01-02 → 2026-01-02\n",
}
SAVED_AS = [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), str.rstrip]
texts = st.sampled_from(
    ["Exports are Parquet.", "Retry five times.", "导出为 Parquet。", "Use pnpm, not npm."]
)
picks = st.integers(0, 11)


class Curating(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.root = Path(self.scratch.name) / "project"
        self.root.mkdir()
        self.ws = Workspace(self.root, home=self.root.with_name("store"), clock=lambda: NOW)
        self.earlier = []

    @initialize(saved_as=st.sampled_from(SAVED_AS))
    def lay_out(self, saved_as):
        for name, text in FILES.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(saved_as(text).encode())
        self.ws.durable.execute("PRAGMA synchronous = OFF")
        self.ws.scanner.scan()

    def state(self):
        folders = sorted(path for path in self.root.rglob("*") if path.is_dir())
        return tree(self.root), folders, self.ws.durable.rows("SELECT * FROM marks")

    def do(self, planner, *arguments, **options):
        with suppress(Refused):
            before = self.state()
            if apply(self.ws, planner(*arguments, **options)):
                self.earlier.append(before)

    def memory(self, pick):
        ids = self.ws.memories.keys()
        return ids[pick % len(ids)]

    @rule(text=texts, into=st.sampled_from(["notes", "memory"]))
    def add(self, text, into):
        self.do(self.ws.editing.plan_add, text, ["task:1"], self.root / into)

    @rule(pick=picks, text=texts)
    def edit(self, pick, text):
        self.do(self.ws.editing.plan_edit, self.memory(pick), text)

    @rule(old=picks, step=st.integers(1, 3))
    def supersede(self, old, step):
        self.do(self.ws.editing.plan_supersede, self.memory(old), self.memory(old + step))

    @rule(pick=picks)
    def archive_or_reactivate(self, pick):
        id = self.memory(pick)
        if self.ws.memories.get(id).status == "archived":
            self.do(self.ws.decay.plan_reactivate, [id])
        else:
            self.do(self.ws.decay.plan_archive, [id], force=True)

    @rule(pick=picks)
    def pin_and_restore(self, pick):
        self.do(self.ws.decay.plan_pin, [self.memory(pick)])
        self.do(self.ws.history.plan_restore, self.memory(pick))

    @rule(action=st.sampled_from(["plan_refresh", "plan_review"]))
    def review(self, action):
        self.do(getattr(self.ws.decay, action))

    @rule(text=texts, session=st.sampled_from(["s1", "s2"]))
    def stage(self, text, session):
        self.do(self.ws.staging.plan_add, text, "project", session)

    @rule(pick=picks, action=st.sampled_from(["plan_promote", "plan_reject"]))
    def judge(self, pick, action):
        if staged := self.ws.staging.candidates():
            self.do(getattr(self.ws.staging, action), [staged[pick % len(staged)].id])
        self.do(self.ws.staging.plan_reap)

    @rule(pick=picks)
    def mark_conflict(self, pick):
        self.do(self.ws.conflicts.plan_mark, self.memory(pick), self.memory(pick + 1), "they differ")

    @precondition(lambda self: self.earlier)
    @rule()
    def undo(self):
        apply(self.ws, self.ws.journal.plan_undo())
        assert self.state() == self.earlier.pop()

    def teardown(self):
        try:
            while self.earlier:
                self.undo()
            assert self.ws.changes.rows(self.ws.changes.keys()) == []
        finally:
            self.ws.close()
            self.scratch.cleanup()


TestCurating = Curating.TestCase
TestCurating.settings = settings(max_examples=15, stateful_step_count=12)
