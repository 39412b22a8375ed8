"""What the model is asked. The words are in the TOML files beside this one."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def words(name: str) -> dict[str, str]:
    return tomllib.loads((files("memdesk.core.audit") / f"{name}.toml").read_text(encoding="utf-8"))
