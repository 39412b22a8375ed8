"""memdesk agrees with what the real agents were seen to send, as the conformance benchmark recorded it."""

import json
from pathlib import Path

import pytest

from tests.benchmarks import conformance
from tests.benchmarks.conformance.comparing import disagreements, place, predicted, size_error
from tests.benchmarks.conformance.projects import sample

OBSERVED = json.loads((Path(conformance.__file__).parent / "observed.json").read_text())
RECORDED_FOLDER = 30
"""About the length of the path of the folder in which the agents ran."""


@pytest.mark.parametrize(("agent", "seed"), [(agent, seed) for agent in OBSERVED for seed in OBSERVED[agent]])
def test_the_context_is_what_the_real_agent_sent(root, write, scratch, monkeypatch, agent, seed):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    project, real = sample(agent, int(seed)), OBSERVED[agent][seed]
    write({place(name, root, scratch / "home"): text for name, text in project.files.items()})
    write({scratch / "home/.codex/config.toml": project.codex_settings})
    for name, target in project.links.items():
        (root / name).symlink_to(target)
    ours = predicted(project, root, scratch / "home")
    assert disagreements(real, ours) == []
    if agent in ("gemini", "opencode"):  # they list each skill with its whole path
        skills = sum(path.endswith("SKILL.md") for path in ours["listed"])
        ours["chars"] -= skills * (len(str(scratch)) - RECORDED_FOLDER)
    assert size_error(real, ours) <= 0.05
