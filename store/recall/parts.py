"""How the parts of `recall/` are built."""

from memdesk.store.review.parts import ReviewParts


class RecallParts(ReviewParts):
    pass
