"""Finding a root's memory files, with no set-up."""

import os
from dataclasses import dataclass
from pathlib import Path

from memdesk.core.errors import NoMemoryFound, Unreadable
from memdesk.core.formats import roles
from memdesk.core.formats.base import Tree
from memdesk.core.formats.layouts import holds_instructions, is_standing_name
from memdesk.core.formats.registry import claim_files, outside, roles_with, traits
from memdesk.core.memory import MemoryFile, is_markdown, is_outside
from memdesk.store.files import claude, instructions
from memdesk.store.files.agent_settings import AgentSettings
from memdesk.store.files.checkout import Checkouts
from memdesk.store.files.outside import files_in, locate
from memdesk.store.files.preferences import Preferences
from memdesk.store.files.project import Project
from memdesk.store.files.trust import Trust
from memdesk.store.files.walk import LAYOUT_SIGNS, Listing, Walk

_PROJECT_SIGNS = (".git", "package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml", "Gemfile")


@dataclass
class Discovery:
    _project: Project
    _preferences: Preferences

    def __post_init__(self) -> None:
        self._root, self._disk = self._project.root, self._project.disk
        self._trust = Trust(self._root, self._preferences)
        self._claude = claude.ClaudeSettings(self._root, self._trust, self._warn)
        self._leaving: list[Path] = []
        self._said: set[str] = set()
        self._listings: dict[str, Listing] = {}
        self._checkouts = Checkouts()
        self.second_names: list[MemoryFile] = []
        """Of the last search: the symlinks that were left out since their file is listed already."""

    def files(self) -> dict[str, MemoryFile]:
        self._checkouts = Checkouts()  # git is asked once for each search
        folders = self.folders()
        allowed = [folder.resolve() for folder in folders] + self._trust.places()
        walk = Walk(self._disk, self._project.places, allowed, self._warn, self._listings)
        for folder in folders:
            walk.add(folder)
        self._leaving = [Path(self._disk.real(path)) for path in walk.leaving]
        files = self._narrowed(claim_files(tree := self._tree(walk)))
        for path in sorted(walk.broken):
            if files.pop(path, None) or (not self._root.only and holds_instructions(path)):
                self._warn(f"{path}: the symlink leads nowhere; mend or remove it")
        if not self._root.only:
            self._complete_instructions(files, walk, tree)
        return files

    def reach(self, files: list[MemoryFile]) -> instructions.Reach:
        return instructions.reach(self._disk, self._trust, files, self._checkouts)

    def agent_settings(self) -> AgentSettings:
        return AgentSettings(self._disk, self._root.folder, self._warn)

    def require(self) -> dict[str, MemoryFile]:
        if found := self.files():
            return found
        raise self.nothing_found()

    def places(self) -> list[Path]:
        """Where it looks for memory."""
        return list(filter(None, [self._root.folder / (self._root.only or ""), self.claude_folder()]))

    def nothing_found(self) -> NoMemoryFound:
        return NoMemoryFound(
            f"no agent memory found in {' or '.join(map(str, self.places()))}.\n"
            "It looks for CLAUDE.md, AGENTS.md and other agents' rules, MEMORY.md, continuity.md,\n"
            "staging.md, memory banks, decision records and a folder of notes that you name.\n"
            "Try `memdesk demo` for a sample, or `memdesk --all` for your other projects.\n"
            "If the folder was renamed, `memdesk check` looks for what was left behind."
        )

    def folders(self) -> list[Path]:
        """The root, and the folders outside it that belong to it."""
        extra = [*self._claude_homes(), *self._named(), self._project.private_queue]
        if self._is_project() or self._root.everywhere:
            extra += claude.subagent_folders()
        return list(dict.fromkeys([self._root.folder, *filter(Path.is_dir, extra)]))

    def claude_folder(self) -> Path | None:
        """Claude Code's folder for this project, which need not exist."""
        return self._claude.memory_folder() if self._is_project() else None

    def untrusted(self) -> list[Path]:
        """Places outside the root that the project's own files point to. They stay shut until trusted."""
        asked = [*self._resolved(self._project.settings.project_paths), *self._leaving]
        if (choice := self._claude.project_choice()) and not self._claude.allows(choice):
            asked.insert(0, choice)
        return list(dict.fromkeys(path for path in asked if path.exists() and not self._trust.allows(path)))

    def trust(self, path: Path) -> None:
        self._trust.add(path)

    def _tree(self, walk: Walk) -> Tree:
        shown = self._disk.shown
        homes = {place: shown(locate(place)) for place in outside()}
        # An agent's own folder, or a part of it, may have been opened as the root.
        homes |= {
            p: "" for p in homes if not p.shared and self._root.folder.is_relative_to(locate(p).resolve())
        }
        tree = Tree(
            walk.folders,
            self._peek,
            self._root.folder.name,
            frozenset(map(shown, filter(Path.is_dir, self._named()))),
            frozenset(walk.tops),
            frozenset(map(shown, self._claude_homes())),
            homes,
            walk.others,
            self._holds_code(),
            walk.links,
            self._disk.exists,
        )
        for place in outside():
            if self._is_project() if place.shared else self._root.everywhere:
                for path in files_in(place):
                    tree.add(shown(path))
        return tree

    def _complete_instructions(self, files: dict[str, MemoryFile], walk: Walk, tree: Tree) -> None:
        settings = self.agent_settings()
        for file in instructions.named_in_settings(self.reach([]), settings, tree):
            if self._is_project() or not is_outside(file.path):
                files.setdefault(file.path, file)
        standing_roles = set(roles_with("instructions"))
        standing = [file for file in files.values() if file.role in standing_roles]
        for file in instructions.foreign(self._root.folder, standing, walk.tops) if self._root.top else ():
            standing.remove(files.pop(file.path))
        if all(traits(file).users_own for file in files.values()):
            files.clear()  # they are in every folder's context, so they do not make one a project
            standing.clear()
        reach = self.reach(standing)
        real = {
            path: reach.real(path)
            for path in {*walk.linked_files, *(f.path for f in standing)} & files.keys()
        }
        named = [files[path] for path in sorted({*real, *real.values()} & files.keys())]
        self.second_names = instructions.second_names(reach, named)
        imported, untrusted = instructions.imported(reach, settings, standing)
        for file in imported:
            if file.path not in real.values():
                files.setdefault(file.path, file)
        for file in self.second_names:
            del files[file.path]
        self._leaving += (Path(self._disk.real(path)) for path in untrusted)

    def _holds_code(self) -> bool:
        """Whether the root is marked as a project's, and neither marked nor listed as a vault."""
        settings = self._project.settings
        if self._root.folder in self._resolved(settings.paths + settings.project_paths):
            return False
        return any(map(self._disk.exists, _PROJECT_SIGNS)) and not self._disk.exists(".obsidian")

    def _is_project(self) -> bool:
        """As opposed to one file, one memory folder or a part of a work tree."""
        root = self._root
        if root.only or root.top:
            return not root.only and root.folder == root.top
        if not any(map(self._disk.exists, LAYOUT_SIGNS)):
            return True
        # It may be a memory folder, unless Claude Code has been used there.
        return claude.slug_folder(root.folder).parent.is_dir() or bool(self._claude.project_choice())

    def _claude_homes(self) -> list[Path]:
        others = claude.project_folders() if self._root.everywhere else []
        return list(filter(None, [self.claude_folder(), *others]))

    def _named(self) -> list[Path]:
        settings = self._project.settings
        given = [self._root.folder] if self._root.named else []
        allowed = filter(self._trust.allows, self._resolved(settings.project_paths))
        return [*given, *self._resolved(settings.paths), *allowed]

    def _resolved(self, paths: tuple[str, ...]) -> list[Path]:
        return [(self._root.folder / os.path.expanduser(path)).resolve() for path in paths]

    def _narrowed(self, files: dict[str, MemoryFile]) -> dict[str, MemoryFile]:
        """One file was opened: a layout's main file brings its companions, any other stands alone."""
        only = self._root.only
        if only is None:
            return files
        if only in LAYOUT_SIGNS and only in files:
            return {
                path: file
                for path, file in files.items()
                if file.home == "" and not is_outside(path) and not traits(file).instructions
            }
        if only in files:
            return {only: files[only]}
        return (
            {only: MemoryFile(only, roles.VAULT_NOTE, "")}
            if is_markdown(only) and not is_standing_name(only)
            else {}
        )

    def _peek(self, path: str) -> str:
        """Enough to tell whose a file is even when it cannot be read, so that it is then reported."""
        try:
            return self._disk.text(path) or ""
        except Unreadable:
            return self._disk.glimpse(path)

    def _warn(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._project.warnings.append(message)
