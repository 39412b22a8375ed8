"""Editing a whole memory file in $EDITOR. What was typed is kept until it is written or given up."""

from memdesk.core.errors import MemdeskError, Refused
from memdesk.core.file_edit import edit_lines
from memdesk.core.plan import Plan
from memdesk.tui.dialogs.prompts import Field
from memdesk.tui.host import Host
from memdesk.tui.writing import NOT_WRITTEN, write_form

_OVERTAKEN = "Someone changed this file meanwhile. Continue to preview your text against theirs."


async def edit_file(app: Host, path: str, line: int) -> Plan | None:
    seen = app.ws.draft().document(path).lines

    def plan(text: str) -> Plan:
        """A rival's edit stops the first attempt; once the person has been told, they may write over it."""
        nonlocal seen
        draft = app.ws.draft()
        if (current := draft.document(path).lines) != seen:
            seen = current
            raise Refused(_OVERTAKEN)
        edit_lines(draft, path, text)
        return draft.plan(f"Edit {path}")

    if (text := app.edit_outside(before := "\n".join(seen), line)) == before:
        app.say("The text is as it was, so nothing was changed.")
        return None
    try:
        if written := await app.write(lambda: plan(text)):
            return written
        problem = NOT_WRITTEN
    except MemdeskError as error:
        problem = app.explain(error)
    fields = [Field("text", text, long=True)]
    return await write_form(app, f"Edit {path}", fields, lambda values: plan(values["text"]), problem)
