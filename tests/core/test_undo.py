import pytest
from hypothesis import given
from hypothesis import strategies as st

from memdesk.core.errors import Refused
from memdesk.core.undo import revert


def lines(letters, end="\n"):
    return "".join(letter.strip() + end for letter in letters)


@pytest.mark.parametrize(
    ("before", "after", "current", "expected"),
    [
        ("abc", "aXc", "aXcd", "abcd"),
        ("abc", "aXc", "AXC", "AbC"),
        ("ab", "abX", "abXr", "abr"),
        ("abc", "ac", "racr", "rabcr"),
        ("abc", "ac", "AC", "AbC"),
        ("abc", "ac", "abcr", "abcr"),
        ("abcd", "abcX", "Xabc", "dabc"),
        ("a", "a X", "a r X", "a r"),
    ],
)
def test_a_change_is_taken_out_and_other_edits_stay(before, after, current, expected):
    assert revert("f", lines(before), lines(after), lines(current)) == lines(expected)


@pytest.mark.parametrize("current", ["aYZc", "aXrYc", "ac"])
def test_a_span_that_was_edited_since_is_refused_with_its_line(current):
    with pytest.raises(Refused, match="f:2 has been edited since"):
        revert("f", lines("abc"), lines("aXYc"), lines(current))


def test_line_ends_changed_since_are_no_obstacle_and_stay():
    assert revert("f", lines("abc"), lines("ac"), "\ufeff" + lines("ac", "\r\n")) == "\ufeff" + lines(
        "abc", "\r\n"
    )


@given(st.lists(st.sampled_from(["keep", "edit", "drop", "add"]), min_size=1, max_size=12), st.booleans())
def test_any_change_can_be_taken_back_after_a_rival_adds_a_line_at_either_end(steps, first):
    before = [f"line {n}" for n in range(len(steps))]
    made = {"keep": ["{}"], "edit": ["{} edited"], "drop": [], "add": ["{}", "after {}"]}
    after = [shape.format(line) for line, step in zip(before, steps, strict=True) for shape in made[step]]
    result = revert(
        "f", lines(before), lines(after), lines(["rival", *after] if first else [*after, "rival"])
    )
    assert result.count("rival\n") == 1 and result.replace("rival\n", "") == lines(before)
