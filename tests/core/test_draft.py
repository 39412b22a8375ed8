import pytest

from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.markdown.document import Edit
from memdesk.core.memory import MemoryFile

INDEX = MemoryFile("MEMORY.md", roles.INDEX, "")


@pytest.fixture
def draft(ws, write):
    write({"MEMORY.md": "- one\n- two\n"})
    return ws.draft()


@pytest.mark.parametrize("edit", [Edit(1, 2), Edit(1, 2, ["- too"]), Edit(1, 1, ["  more"])])
def test_a_step_that_loses_or_garbles_another_memory_is_refused(draft, edit):
    with pytest.raises(Refused, match="would lose or garble"):
        draft.edit(INDEX, [edit])
    assert draft.plan("nothing").empty


def test_a_step_that_smuggles_in_a_memory_is_refused(draft):
    with pytest.raises(Refused, match="would not read back"):
        draft.edit(INDEX, [Edit(2, 2, ["- three", "- four"])], adds=1)


def test_a_file_with_merge_markers_is_not_written_to(ws, write):
    write({"MEMORY.md": "- one\n<<<<<<< ours\n- two\n=======\n- too\n>>>>>>> theirs\n"})
    with pytest.raises(Refused, match=r"MEMORY\.md:2: the file has merge markers"):
        ws.draft().edit(INDEX, [Edit(0, 0, ["- zero"])], adds=1)


def test_a_destination_is_written_before_its_source_is_cut(draft):
    draft.edit(INDEX, [Edit(1, 2)], draft.reading(INDEX).memories[1:])
    draft.replace("other.md", "- two\n")
    assert [change.path for change in draft.plan("move").changes] == ["other.md", "MEMORY.md"]
