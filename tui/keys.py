"""The one table of actions. Dispatch, the footer, the help, the palette and docs/keys.md all read it."""

from typing import NamedTuple


class Action(NamedTuple):
    """`hint` is its word in the footer; without one it is only in the help and the palette."""

    id: str
    keys: tuple[str, ...]
    label: str
    hint: str = ""

    @property
    def scope(self) -> str:
        return self.id.rpartition(".")[0] or "general"

    @property
    def verb(self) -> str:
        return self.id.rpartition(".")[2]

    def meets(self, other: "Action") -> bool:
        """Whether both can be waiting for a key at the same time."""
        scopes = {self.scope, other.scope}
        if scopes & {"dialog", "form", "weights"}:
            return scopes <= {"dialog", "form", "move"} or scopes <= {"dialog", "weights", "move"}
        return len(scopes - {"general", "go", "move"}) < 2


SCOPES = {
    "general": "Everywhere",
    "go": "Panes",
    "move": "Moving",
    "overview": "Overview",
    "timeline": "Timeline",
    "staging": "Staging",
    "conflicts": "Conflicts",
    "refresh": "Refresh",
    "memories": "Memories",
    "health": "Health",
    "changes": "Changes",
    "dialog": "In a dialog",
    "weights": "In the context view",
    "form": "In a form",
}

_TABLE = (
    ("filter", "/", "Filter or search this pane", "filter"),
    ("undo", "z", "Undo your last write", "undo"),
    ("select", "space", "Select the row, or unselect it", "select"),
    ("select_all", "ctrl+a", "Select every row, or none"),
    ("read", "enter", "Read the detail in a large window"),
    ("back", "escape", "Leave the detail, the selection, the filter or the view"),
    ("focus", "tab", "Move between the list and the detail"),
    ("detail_down", "J", "Scroll the detail down"),
    ("detail_up", "K", "Scroll the detail up"),
    ("next_pane", "] right", "Next pane"),
    ("previous_pane", "[ left", "Previous pane"),
    ("palette", "ctrl+p", "Find an action by name"),
    ("theme", "ctrl+t", "Choose a theme"),
    ("rescan", "ctrl+r", "Look at the files again"),
    ("context", "C", "Show what each agent starts with, and slim it", "context"),
    ("problems", "!", "Show unreadable files and warnings"),
    ("trust", "ctrl+o", "Trust places outside the project that it points to"),
    ("suspend", "ctrl+z", "Suspend; fg comes back"),
    ("help", "?", "Show the keys", "help"),
    ("quit", "q", "Quit", "quit"),
    ("go.overview", "0", "Go to the Overview"),
    ("go.timeline", "1", "Go to Timeline"),
    ("go.staging", "2", "Go to Staging"),
    ("go.conflicts", "3", "Go to Conflicts"),
    ("go.refresh", "4", "Go to Refresh"),
    ("go.memories", "5", "Go to Memories"),
    ("go.health", "6", "Go to Health"),
    ("go.changes", "7", "Go to Changes"),
    ("move.down", "j down", "Down"),
    ("move.up", "k up", "Up"),
    ("move.page_down", "pagedown ctrl+d", "A page down"),
    ("move.page_up", "pageup ctrl+u", "A page up"),
    ("move.first", "g home", "To the top"),
    ("move.last", "G end", "To the end"),
    ("overview.apply", "enter", "Apply the fix that is shown, and go on to the next item", "apply"),
    ("overview.sure", "S", "Apply every fix that needs no judgement", "all sure ones"),
    ("overview.more", "m", "More answers", "more"),
    (
        "overview.ask",
        "a",
        "Ask my agent: send the item and the code; rewrites come back as proposals",
        "ask my agent",
    ),
    ("overview.dismiss", "x", "Not a problem: dismiss it, until the text changes", "not a problem"),
    ("overview.list", "l", "Open the item into its list", "list"),
    ("overview.editor", "e", "Edit its file in $EDITOR", "edit"),
    ("overview.snooze", "s", "Not now: snooze it for 14 days", "not now"),
    ("overview.open", "o", "Open it in the pane that knows more"),
    ("overview.audit", "A", "Audit the memory with your own agent", "audit"),
    ("timeline.draft", "d", "Draft an entry from this uncovered decision", "draft"),
    ("timeline.adopt", "a", "Adopt the selected decisions as they are", "adopt"),
    ("timeline.add", "n", "New entry", "new"),
    ("timeline.edit", "e", "Edit the entry, as a new version", "edit"),
    ("timeline.supersede", "s", "Supersede the entry", "supersede"),
    ("timeline.versions", "v", "Compare any two versions", "versions"),
    ("timeline.revert", "r", "Revert: undone, with nothing in its place", "revert"),
    ("timeline.retract", "x", "Retract: recorded in error", "retract"),
    ("timeline.adopt_all", "A", "Adopt every uncovered decision in the list"),
    ("timeline.share", "S", "Share the timeline with the team, through .memdesk/"),
    ("timeline.purge", "X", "Purge its sources, and the entries that cite them, for good"),
    ("staging.promote", "p", "Promote to a lasting memory", "promote"),
    ("staging.apply", "a", "Apply the proposed change", "apply"),
    ("staging.edit", "e", "Edit the text, then promote", "edit"),
    ("staging.reject", "x", "Reject", "reject"),
    ("staging.reap", "r", "Reap every expired candidate", "reap"),
    ("staging.add", "n", "New candidate", "new"),
    ("staging.read_chats", "A", "Have your agent read your chats for lessons, or stop it", "read chats"),
    ("staging.join", "c", "Join two candidates that say one thing", "join"),
    ("staging.retype", "t", "Change the type", "retype"),
    ("conflicts.settle", "s", "Settle the subject: by its verdict, or keeping one passage", "settle"),
    ("conflicts.keep_a", "A", "Keep A; B's passage is changed, or B superseded", "keep A"),
    ("conflicts.keep_b", "B", "Keep B; A's passage is changed, or A superseded", "keep B"),
    ("conflicts.keep_both", "d", "Keep both, until either passage changes", "keep both"),
    ("conflicts.edit", "e", "Edit just the clashing sentence, or merge a fork", "edit"),
    ("conflicts.pairs", "p", "List the subject's pairs, or go back", "pairs"),
    ("conflicts.why", "y", "Why: when each passage came, and from which commit or conversation", "why"),
    ("conflicts.merge", "m", "Merge the two memories, with both in view", "merge"),
    ("conflicts.audit", "a", "Audit: have your agent read for contradictions, or stop it", "audit"),
    ("conflicts.raise", "c", "Raise a Contradiction thread for the team"),
    ("conflicts.record", "t", "Record decisions on the timeline too: on or off"),
    ("conflicts.series", "H", "Show the pairs that are held back as a series, or go back"),
    ("conflicts.open", "o", "Open either side in its own pane"),
    ("refresh.apply_all", "R", "Refresh every footer", "refresh all"),
    ("refresh.apply", "r", "Refresh the selected footers", "refresh this"),
    ("refresh.open", "o", "Open the fact in Memories", "open"),
    ("memories.fit", "F", "Fit MEMORY.md within its limit, by moving old lines into notes", "fit"),
    ("memories.fold", "o", "Open or close the agent, file or note", "fold"),
    ("memories.add", "n", "New memory", "new"),
    ("memories.edit", "i", "Edit here", "edit"),
    ("memories.editor", "e", "Edit in $EDITOR", "$EDITOR"),
    ("memories.archive", "a", "Archive", "archive"),
    ("memories.reactivate", "u", "Reactivate an archived memory", "reactivate"),
    ("memories.history", "h", "History: read or restore any version", "history"),
    ("memories.why", "y", "Why: when a passage came, and from which commit or conversation", "why"),
    ("memories.supersede", "s", "Supersede it by another memory"),
    ("memories.related", "r", "Go to a related memory"),
    ("memories.mark", "m", "Mark a conflict with another memory"),
    ("memories.pin", "p", "Pin a fact as core"),
    ("memories.stamp", "t", "Stamp it from its first commit"),
    ("memories.stamp_index", "T", "Stamp the lines of MEMORY.md from git"),
    ("memories.move_to_note", "S M", "Split sections or entries into a note of their own", "split"),
    ("memories.merge", "c", "Merge the selection, or this and another memory"),
    ("memories.rename", "R", "Rename the note; links follow"),
    ("memories.order", "v", "Switch between the tree and time order", "order"),
    ("memories.fold_all", "O", "Show or hide the sections of every note"),
    ("memories.as_of", "w", "List what was known at a given time"),
    ("memories.forget", "X", "Forget it: erase it from its file and the store, for good"),
    ("health.fix", "f", "Apply the usual fix", "fix"),
    ("health.fix_kind", "F", "Fix every listed finding with this code", "fix all"),
    ("health.other_fix", "m", "Choose another fix", "more"),
    ("health.editor", "e", "Edit the memory in $EDITOR"),
    ("health.why", "y", "Why: when the line came, and from which commit or conversation", "why"),
    ("health.snooze", "s", "Snooze", "snooze"),
    ("health.dismiss", "d", "Dismiss, until the text changes", "dismiss"),
    ("health.finish", "R", "Finish the review: stamp it and sum it up", "finish"),
    ("health.select_kind", "*", "Select every listed finding with this code"),
    ("health.hidden", "H", "Show what is snoozed or dismissed, or go back"),
    ("health.open", "o", "Open the memory in Memories"),
    ("changes.restore", "r", "Restore what was there before", "restore"),
    ("changes.seen", "s", "Mark as seen", "seen"),
    ("changes.seen_all", "S", "Mark every change as seen", "all seen"),
    ("changes.period", "p", "List what changed in a period, from git too", "period"),
    ("changes.undo", "u", "Undo this operation of the journal", "undo this"),
    ("changes.open", "o", "Open the memory in Memories"),
    ("changes.forget", "X", "Forget the memory, for good"),
    ("dialog.accept", "enter", "Apply, or choose"),
    ("dialog.cancel", "escape q", "Cancel"),
    ("weights.other", "m", "Choose another move for this section"),
    ("weights.slim", "S", "Slim this agent's start in one plan"),
    ("weights.agent", "tab", "Next agent"),
    ("weights.files", "f", "List every file, and why it loads"),
    ("form.submit", "ctrl+s", "Go on to the preview (enter too, outside a long field)"),
    ("form.next", "tab", "Next field"),
    ("form.previous", "shift+tab", "Previous field"),
    ("form.editor", "ctrl+g", "Edit the long field in $EDITOR"),
)
NEED_NO_ROW = frozenset(
    (
        *("timeline.add", "timeline.adopt_all", "staging.add", "staging.reap", "conflicts.record"),
        "staging.read_chats",
        *("conflicts.audit", "conflicts.series", "timeline.share"),
        *("refresh.apply_all", "memories.add", "memories.stamp_index", "memories.as_of"),
        *("health.finish", "health.hidden", "changes.period"),
        *("overview.sure", "overview.audit", "memories.fit", "memories.order"),
    )
)
"""The palette runs these from any pane. For the others it goes to their pane and names the key."""
ACTIONS = tuple(Action(id, tuple(keys.split()), *words) for id, keys, *words in _TABLE)
