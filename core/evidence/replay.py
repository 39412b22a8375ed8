"""Follows every wording through a history, to the step that brought it."""

from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from memdesk.core.evidence.steps import Step
from memdesk.core.known import TimeBounds

Origins = Mapping[str, TimeBounds]
"""By the key of a wording."""
Keys = Callable[[str], Sequence[str] | None]
"""The keys of a file's content, by its name; None if that cannot be read."""


class _File(NamedTuple):
    """An unreadable one keeps the wordings that it had, and may hide any other."""

    content: str
    counts: Mapping[str, int]
    origins: Origins
    unreadable: bool = False


_State = Mapping[str, _File]
_NO_FILE = _File("", {}, {})


class Replay:
    """`steps` come parents first. With `rewinds`, a wording that returns to its file may be the old one."""

    def __init__(self, steps: Sequence[Step], keys: Keys, rewinds: bool = False) -> None:
        self._keys, self._rewinds = keys, rewinds
        self._lost: dict[str, dict[str, TimeBounds]] = {}
        self._last: _State = {}
        states: dict[str, _State] = {}
        children = Counter(parent for step in steps for parent in step.parents)
        for step in steps:
            self._last = states[step.id] = self._after(step, [states[parent] for parent in step.parents])
            children.subtract(step.parents)
            for parent in step.parents:
                if not children[parent]:
                    states.pop(parent, None)

    def origins(self, step: Step | None = None) -> dict[str, Origins]:
        """By file, after the last step; or for those in one more step, which leaves this replay as it is."""
        lost = {key: dict(places) for key, places in self._lost.items()}
        state = self._after(step, [self._last]) if step else self._last
        paths = state.keys() & step.contents.keys() if step else state
        found = {path: self._reaching_back(path, state[path].origins) for path in paths}
        self._lost = lost
        return found

    def _reaching_back(self, path: str, origins: Origins) -> Origins:
        """A move may take two steps, the cut and the paste in either order."""
        widened = dict(origins)
        for key in origins.keys() & self._lost.keys():
            for place, earlier in self._lost[key].items():
                if place != path or self._rewinds:
                    widened[key] = widened[key].reaching_back_to(earlier)
        return widened

    def _after(self, step: Step, parents: Sequence[_State]) -> _State:
        first, *others = parents or [{}]
        if not (contents := step.contents):
            return first
        state, changed = dict(first), {}
        for path, content in contents.items():
            merged = [p[path] for p in others if path in p and p[path].content == content]
            if content is None:
                state.pop(path, None)
            elif merged:
                state[path] = merged[0]
            elif (keys := self._keys(content)) is None:
                state[path] = first.get(path, _NO_FILE)._replace(content=content, unreadable=True)
            else:
                state[path] = changed[path] = _File(content, Counter(keys), {})
        left = self._left(state, ((path, first[path]) for path in contents if path in first))
        if changed:
            left = self._left(state, (item for other in others for item in other.items())) | left
        hidden = any(parent.get(path, _NO_FILE).unreadable for parent in parents for path in contents)
        for path, file in changed.items():
            new = step.bounds[path]._replace(after=None) if hidden else step.bounds[path]
            earlier = [parent[path] for parent in parents if path in parent]
            back = file.counts.keys() & self._lost.keys() if path in step.takes_back else ()
            returned = {key: reduce(TimeBounds.either, self._lost[key].values()) for key in back}
            moved = ChainMap(left, returned) if returned else left
            state[path] = file._replace(origins=_inherited(file.counts, earlier, moved, new))
        return state

    def _left(self, state: _State, earlier: Iterable[tuple[str, _File]]) -> dict[str, TimeBounds]:
        """The wordings that these files no longer hold."""
        left = {}
        for path, file in earlier:
            if (now := state.get(path, _NO_FILE)).content != file.content:
                for key in file.counts.keys() - now.counts.keys():
                    left[key] = known = file.origins[key]
                    places, place = self._lost.setdefault(key, {}), path if path in state else ""
                    places[place] = known.reaching_back_to(places.get(place, known))
        return left


def _inherited(
    counts: Mapping[str, int], earlier: Sequence[_File], moved: Origins, new: TimeBounds
) -> Origins:
    origins = {}
    for key, count in counts.items():
        known, had = None, 0
        for file in earlier:
            if (other := file.origins.get(key)) is not None:
                known, had = other if known is None else known.either(other), max(had, file.counts[key])
        if known is None:
            origins[key] = moved.get(key, new)
        else:  # of two copies in one file, nothing tells which is the old one
            origins[key] = new.reaching_back_to(known) if count > had else known
    return origins
