"""How the parts of `git/` are built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memdesk.store.lazy import part
from memdesk.store.writing.parts import WritingParts

if TYPE_CHECKING:
    from memdesk.store.git.first_commits import FirstCommits
    from memdesk.store.git.origins import OriginFinder
    from memdesk.store.git.repository import Repositories
    from memdesk.store.git.scans import Scans
    from memdesk.store.git.times import Evidence
    from memdesk.store.git.tracked import Tracked


class GitParts(WritingParts):
    @part
    def git(self) -> Repositories:
        from memdesk.store.git.repository import Repositories

        return Repositories(self.index)

    @part
    def first_commits(self) -> FirstCommits:
        from memdesk.store.git.first_commits import FirstCommits

        return FirstCommits(self.project, self.git)

    @part
    def tracked(self) -> Tracked:
        from memdesk.store.git.tracked import Tracked

        return Tracked(self.project, self.index, self.git)

    @part
    def scans(self) -> Scans:
        from memdesk.store.git.scans import Scans

        return Scans(self.project, self.durable)

    @part
    def origin_finder(self) -> OriginFinder:
        from memdesk.store.git.origins import OriginFinder

        return OriginFinder(self.project, self.index, self.tracked, self.scans)

    @part
    def evidence(self) -> Evidence:
        from memdesk.store.git.times import Evidence

        return Evidence(self.project, self.index, self.jobs, self.git, lambda: self.origin_finder)
