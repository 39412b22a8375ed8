"""What a dialog is asked to offer. These are apart from the dialogs, which are slow to import."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

Value = TypeVar("Value")
Values = dict[str, str]


class Option(NamedTuple, Generic[Value]):
    value: Value
    label: str
    aside: str = ""


class Field(NamedTuple):
    name: str
    value: str = ""
    hint: str = ""
    choices: Sequence[str] = ()
    long: bool = False
