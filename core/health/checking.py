"""Running rules, and turning their hits into findings."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from memdesk.core.health.findings import Finding
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey
from memdesk.core.progress import Progress
from memdesk.core.text import digest

Hits = Iterable[tuple[Rule, Hit]]


def check_folder(rules: Sequence[Rule], survey: Survey, progress: Progress | None = None) -> Hits:
    secrets: dict[str, list[int]] = defaultdict(list)
    for problem in sorted(problem for problem, _ in survey.problems if problem.code == "secret-material"):
        secrets[problem.path].append(problem.line)
    for done, rule in enumerate(rules):
        if progress:
            progress(done, len(rules))
        for hit in rule.in_folder(survey) if rule.in_folder else ():
            if rule.quotes_text and _near_secret(hit, secrets.get(hit.path, ())):
                hit = hit._replace(message="not quoted, since it may hold a credential", quote="")
            yield rule, hit


def _near_secret(hit: Hit, lines: Sequence[int]) -> bool:
    """A quotation that is cut short may no longer look like the credential that it is part of."""
    spans = [(hit.line, hit.line), *([(hit.memory.line, hit.memory.end)] if hit.memory else [])]
    return any(bisect_left(lines, first) < bisect_right(lines, last) for first, last in spans)


def as_findings(hits: Hits, home: str) -> Iterator[Finding]:
    seen: Counter[str] = Counter()
    wordings: dict[str, str] = {}  # one long memory can draw thousands of hits
    for rule, hit in hits:
        if (memory := hit.memory) and memory.place not in wordings:
            wordings[memory.place] = digest(memory.wording, 12)
        where = "\0".join((hit.path, memory.key if memory else "", hit.target, hit.detail))
        first = f"{rule.code}:{hit.identity or digest(where, 10)}"
        seen[first] += 1
        key = f"{first}~{seen[first]}" if seen[first] > 1 else first
        usual = next((fix.name for fix in hit.fixes if not fix.on_request), "")
        yield Finding(
            key,
            first if hit.cited.ref or hit.identity else key,  # citations of one thing are put off together
            home,
            rule.code,
            hit.level or rule.level,
            rule.harm,
            memory.id if memory else "",
            wordings[memory.place] if memory and not hit.identity else "",
            hit.path,
            hit.line,
            hit.message,
            tuple(fix.name for fix in hit.fixes),
            usual,
            hit.target,
            hit.suggestion,
            hit.sort_key,
            hit.sure and bool(usual),
            hit.quote,
            hit.fact,
            hit.cited,
            hit.proof,
            hit.others,
            hit.cause,
        )
