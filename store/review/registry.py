"""Finds the rules: every module of the two folders that hold them."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from memdesk.core.health import rules as pure_rules
from memdesk.core.health.common_fixes import ALWAYS
from memdesk.core.health.findings import Finding, rank
from memdesk.core.health.fix import Fix
from memdesk.core.health.rule import Rule
from memdesk.store.review import rules as store_rules


@cache
def all_rules() -> dict[str, Rule]:
    """By code, in the order of a review."""
    found: list[Rule] = [
        import_module(f"{package.__name__}.{module.name}").RULE
        for package in (pure_rules, store_rules)
        for module in iter_modules(package.__path__)
    ]
    return {rule.code: rule for rule in sorted(found, key=lambda it: (rank(it.level, it.harm), it.code))}


def fix_named(name: str, finding: Finding) -> Fix:
    """Two rules may each have a fix of one name."""
    return ALWAYS.get(name) or next(fix for fix in all_rules()[finding.code].fixes if fix.name == name)


def all_fixes() -> list[Fix]:
    return [*dict.fromkeys(fix for rule in all_rules().values() for fix in rule.fixes), *ALWAYS.values()]
