"""Telling a skill, subagent or command that was copied from elsewhere, though its header does not say so."""

from memdesk.core.drift.page import Page
from memdesk.core.drift.paths import Paths

_LONG = 60
"""Lines. So long a text about a project names some of its files."""


def is_for_any_project(page: Page, paths: Paths) -> bool:
    """Most of the files that it names were never here, or it is long and names none that were."""
    named = {paths.plain(each.text).lstrip("/") for each in page.paths}
    deep = [path for path in named if "/" in path and not path.startswith((".", "~"))]
    known = [path for path in deep if paths.was_ever(path)]
    own = [path for path in known if not paths.has(f"{page.bases[0]}/{path}")]
    unknown = [path for path in deep if path not in known and "." in path.rpartition("/")[2]]
    return len(unknown) > max(len(own), 1) or (len(page.lines) > _LONG and len(own) < 2)
