"""The panes, in the order of their tabs."""

from memdesk.tui.panes.changes import ChangesPane
from memdesk.tui.panes.conflicts import ConflictsPane
from memdesk.tui.panes.health import HealthPane
from memdesk.tui.panes.memories import MemoriesPane
from memdesk.tui.panes.refresh import RefreshPane
from memdesk.tui.panes.staging import StagingPane
from memdesk.tui.panes.timeline import TimelinePane

PANES = (TimelinePane, StagingPane, ConflictsPane, RefreshPane, MemoriesPane, HealthPane, ChangesPane)
