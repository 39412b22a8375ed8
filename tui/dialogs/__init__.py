"""Dialogs, imported when first opened: Textual's text fields would slow every start."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memdesk.tui.dialogs.choice import Choice
    from memdesk.tui.dialogs.form import Form
    from memdesk.tui.dialogs.help import Help
    from memdesk.tui.dialogs.pages import Page, TypedConfirmation
else:
    _MODULES = {
        "Choice": "choice",
        "Form": "form",
        "Help": "help",
        "Page": "pages",
        "TypedConfirmation": "pages",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


__all__ = ["Choice", "Form", "Help", "Page", "TypedConfirmation"]
