from collections.abc import Iterator

from memdesk.core.decay.review import LAST_REVIEW, logs_since
from memdesk.core.formats import roles
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey
from memdesk.core.text import counted
from memdesk.store.review.parts import ReviewParts


def _finish(repair: Repair[ReviewParts]) -> str:
    return repair.store.layer_review.finish(repair.draft, repair.whole_plan)


FINISH_REVIEW = Fix(
    "finish-review", "finish the review", "finish the review of {}", "layer", _finish, Stage.LAST
)


def review_due(survey: Survey) -> Iterator[Hit]:
    every = survey.usage.policy.review_every
    for file, outline in survey.files(roles.CONTINUITY):
        if (since := logs_since(outline.settings, LAST_REVIEW, survey.usage)) >= max(every, 1):
            line = next((setting.line for setting in outline.settings if setting.key == LAST_REVIEW), 1)
            message = f"{counted(since, 'log')} since the last review; one is due every {every}"
            yield Hit(file.path, line, message, fixes=(FINISH_REVIEW,))


RULE = Rule(
    code="review-overdue",
    level=Level.WARNING,
    harm=Harm.CLOSING,
    summary="`review_every` or more logs were written since the last review.",
    explanation="When the rest is done, stamp the layer as reviewed, so that teammates and agents see it.",
    title=("layer is due for its review stamp", "layers are due for their review stamps"),
    fixes=(FINISH_REVIEW,),
    in_folder=review_due,
)
