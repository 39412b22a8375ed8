import re
from collections.abc import Iterator

from memdesk.core.formats import roles
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey, manifest_path
from memdesk.core.patterns import compile_late

_VERSION = compile_late(r"^\ufeff?[-*+] \*\*version:\*\*[ \t]*+\d++\.\d++\.\d", re.M | re.I)


def manifest_without_version(survey: Survey) -> Iterator[Hit]:
    for file, _ in survey.files(roles.CONTINUITY):
        path = manifest_path(file.path)
        if (text := survey.surroundings.text(path)) is not None and not _VERSION.search(text):
            yield Hit(path, 1, "it gives no version; add a line like - **version:** 4.38.0")


RULE = Rule(
    code="version-manifest",
    level=Level.ERROR,
    harm=Harm.DAMAGE,
    summary="`.agent/version.md` has no `- **version:** X.Y.Z` line.",
    explanation="agent-memory cannot tell which of its versions wrote this layer.",
    title=("manifest gives no version", "manifests give no version"),
    in_folder=manifest_without_version,
)
