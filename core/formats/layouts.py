"""Each agent's files and rules, as one declaration. docs/agents.md gives the source of each fact.

Claude Code, Codex, Gemini CLI and OpenCode are held against the real programs by the conformance benchmark.
"""

from functools import lru_cache

from memdesk.core.formats import scopes, skills
from memdesk.core.formats.base import Outside
from memdesk.core.formats.declaring import Agent, Layout
from memdesk.core.formats.import_syntax import CLAUDE_IMPORTS, GEMINI_IMPORTS, KIRO_IMPORTS
from memdesk.core.formats.loading import Limit, Misplaced, on_request
from memdesk.core.formats.matching import Match, best_fit, is_for_people
from memdesk.core.formats.skills import COMMAND, SKILL, SUBAGENT, by_name, described

_CLAUDE = Outside("~/.claude", (), "CLAUDE_CONFIG_DIR")
_CODEX = Outside("~/.codex", (), "CODEX_HOME")
_CODEX_MEMORY = Outside("~/.codex", (), "CODEX_HOME", "memories", shared=False)
GEMINI_HOME = Outside("~", (), "GEMINI_CLI_HOME", ".gemini")
_OPENCODE = Outside("~/.config", (), "XDG_CONFIG_HOME", "opencode")
_SHARED = Outside("~/.agents", ())

_CLAUDE_MDS = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_ANY_CLAUDE_MD = (*_CLAUDE_MDS, *(f"/{name}" for name in _CLAUDE_MDS), "../CLAUDE.md", "../CLAUDE.local.md")
_PROJECT_DOCS = Limit(32 * 1024, "bytes", shared=True, setting="project_doc_max_bytes")
_OPENCODES_OWN = Layout("opencode-user", "AGENTS.md", home=_OPENCODE)
_REGENERATED = (
    "Codex regenerates its memory from past sessions, so an edit would be lost; correct it in AGENTS.md"
)
_TOML = "it is TOML, whose quoting an edit could break; change it in your editor"
OPENCLAW_LIMIT = Limit(20_000, "UTF-16 units", tail=0.25)
GEMINI_PROJECT = "its name in projects.json"

# fmt: off
AGENTS = (
    Agent(
        "claude", "Claude Code",
        rules=(
            Layout("claude-user", "CLAUDE.md", home=_CLAUDE),
            Layout("claude-user-rule", "rules/**/*.md", scopes.claude_rule, home=_CLAUDE,
                   scopes_imports=True),
            Layout("claude", "CLAUDE.md", above=True),
            Layout("claude-hidden", ".claude/CLAUDE.md"),
            Layout("claude-rule", ".claude/rules/**/*.md", scopes.claude_rule, scopes_imports=True),
            Layout("claude-local", "CLAUDE.local.md", above=True),
            Layout("", "AGENTS.md", unless=_ANY_CLAUDE_MD, unless_empty=True),
            Layout("claude-agents", ".claude/AGENTS.md", unless=_ANY_CLAUDE_MD, unless_empty=True),
            Layout("claude-stray", ".claude/rules/**/*.mdc", Misplaced("{folder}/{stem}.md")),
            Layout("claude-stray", ".claude/rules/**/*.txt", Misplaced("{folder}/{stem}.md")),
            Layout("claude-stray", ".claude/CLAUDE.local.md", Misplaced("CLAUDE.local.md")),
        ),
        on_request=(
            Layout("claude-user-skill", "skills/*/SKILL.md", skills.claude_skill, SKILL, _CLAUDE),
            Layout("claude-skill", ".claude/skills/*/SKILL.md", skills.claude_skill, SKILL),
            Layout("claude-user-command", "commands/**/*.md", skills.claude_command, COMMAND, _CLAUDE),
            Layout("claude-command", ".claude/commands/**/*.md", skills.claude_command, COMMAND),
            Layout("claude-subagent", ".claude/agents/**/*.md", skills.claude_subagent, SUBAGENT),
            Layout("claude-user-subagent", "agents/**/*.md", skills.claude_subagent, SUBAGENT, _CLAUDE),
            Layout("claude-skill", ".claude/skills/*/**/SKILL.md",
                   Misplaced(".claude/skills/{parent}/SKILL.md"), SKILL),
            Layout("claude-skill", ".claude/skills/*.md", Misplaced("{folder}/{stem}/SKILL.md"), SKILL),
        ),
        imports=CLAUDE_IMPORTS,
        signs=(".claude",),
        settings=(".claude/settings.local.json", ".claude/settings.json", (_CLAUDE, "settings.json")),
        excludes="claudeMdExcludes",
        strips=True,
        listing_room=23_400,  # 30,000 less its own skills
    ),
    Agent(
        "codex", "Codex",
        rules=(
            Layout("codex-user-override", "AGENTS.override.md", home=_CODEX),
            Layout("codex-user", "AGENTS.md", home=_CODEX, unless=("AGENTS.override.md",), unless_empty=True),
            Layout("codex-override", "AGENTS.override.md", limit=_PROJECT_DOCS),
            Layout("codex", "AGENTS.md", limit=_PROJECT_DOCS, unless=("AGENTS.override.md",)),
            Layout("codex-named", "{}", limit=_PROJECT_DOCS, unless=("AGENTS.override.md", "AGENTS.md"),
                   setting="project_doc_fallback_filenames", first_only=True),
            Layout("codex-stray", ".codex/AGENTS.md", Misplaced("AGENTS.md")),
        ),
        on_request=(
            Layout("shared-skill", ".agents/skills/**/SKILL.md", skills.codex_skill, SKILL),
            Layout("codex-skill", ".codex/skills/**/SKILL.md", skills.codex_skill, SKILL, but=(".system",)),
            Layout("shared-user-skill", "skills/*/SKILL.md", skills.codex_skill, SKILL, _SHARED),
            Layout("codex-user-skill", "skills/*/SKILL.md", skills.codex_skill, SKILL, _CODEX),
            Layout("codex-subagent", ".codex/agents/*.toml", skills.codex_subagent, SUBAGENT,
                   read_only=_TOML),
        ),
        notes=(
            Layout("codex-memory", "**/*.md", on_request, home=_CODEX_MEMORY, read_only=_REGENERATED),
            Layout("codex-local-memory", ".codex/memories/**/*.md", on_request, read_only=_REGENERATED),
        ),
        signs=(".codex/config.toml",),
        settings=(".codex/config.toml", (_CODEX, "config.toml")),
    ),
    Agent(
        "gemini", "Gemini CLI",
        rules=(
            Layout("gemini-user-named", "{}", home=GEMINI_HOME, setting="context.fileName"),
            Layout("gemini-user", "GEMINI.md", home=GEMINI_HOME),
            Layout("gemini-memory", "tmp/{}/memory/MEMORY.md", home=GEMINI_HOME, setting=GEMINI_PROJECT),
            Layout("gemini-named", "{}", setting="context.fileName"),
            Layout("gemini", "GEMINI.md"),
            Layout("gemini-hidden", ".gemini/GEMINI.md", Misplaced("GEMINI.md")),
        ),
        on_request=(
            Layout("", ".agents/skills/*/SKILL.md", skills.gemini_skill, SKILL),
            Layout("gemini-skill", ".gemini/skills/*/SKILL.md", skills.gemini_skill, SKILL),
            Layout("", "skills/*/SKILL.md", skills.gemini_skill, SKILL, _SHARED),
            Layout("gemini-user-skill", "skills/*/SKILL.md", skills.gemini_skill, SKILL, GEMINI_HOME),
            Layout("gemini-subagent", ".gemini/agents/*.md", skills.gemini_project_subagent, SUBAGENT),
            Layout("gemini-user-subagent", "agents/*.md", skills.gemini_subagent, SUBAGENT, GEMINI_HOME),
            Layout("gemini-command", ".gemini/commands/**/*.toml", by_name, COMMAND, read_only=_TOML),
        ),
        imports=GEMINI_IMPORTS,
        signs=(".gemini/settings.json",),
        settings=(".gemini/settings.json", (GEMINI_HOME, "settings.json")),
        allows_comments=True,
    ),
    Agent(
        "opencode", "OpenCode",
        rules=(
            _OPENCODES_OWN,
            Layout("", "CLAUDE.md", home=_CLAUDE, unless=(_OPENCODES_OWN,)),
            Layout("", "AGENTS.md"),
            Layout("", "CLAUDE.md", unless=("AGENTS.md",)),
            Layout("opencode-named", "{}", setting="instructions", top_only=True),
        ),
        on_request=(
            Layout("opencode-skill", ".opencode/skill{,s}/**/SKILL.md", skills.opencode_skill, SKILL),
            Layout("opencode-user-skill", "skills/*/SKILL.md", skills.opencode_skill, SKILL, _OPENCODE),
            Layout("", ".agents/skills/**/SKILL.md", skills.opencode_skill, SKILL),
            Layout("", ".claude/skills/**/SKILL.md", skills.opencode_skill, SKILL),
            Layout("", "skills/*/SKILL.md", skills.opencode_skill, SKILL, _SHARED),
            Layout("", "skills/*/SKILL.md", skills.opencode_skill, SKILL, _CLAUDE),
            Layout("opencode-subagent", ".opencode/agent{,s}/**/*.md", skills.opencode_subagent, SUBAGENT),
            Layout("opencode-command", ".opencode/command{,s}/**/*.md", by_name, COMMAND),
        ),
        signs=(".opencode", "opencode.json", "opencode.jsonc"),
        settings=("opencode.jsonc", "opencode.json", ".opencode/opencode.json"),
        allows_comments=True,
    ),
    Agent(
        "copilot", "Copilot",
        rules=(
            Layout("copilot", ".github/copilot-instructions.md"),
            Layout("copilot-rule", ".github/instructions/**/*.instructions.md", scopes.copilot_rule),
            Layout("", "AGENTS.md"),
            Layout("copilot-stray", ".github/instructions/**/copilot-instructions.md",
                   Misplaced(".github/copilot-instructions.md")),
            Layout("copilot-stray", ".github/instructions/**/*.md",
                   Misplaced("{folder}/{stem}.instructions.md")),
            Layout("copilot-stray", ".github/copilot_instructions.md",
                   Misplaced(".github/copilot-instructions.md")),
            Layout("copilot-stray", "copilot-instructions.md",
                   Misplaced(".github/copilot-instructions.md"), top_only=True),
        ),
        on_request=(
            Layout("copilot-skill", ".github/skills/**/SKILL.md", described, SKILL),
            Layout("", ".agents/skills/*/SKILL.md", described, SKILL),
            Layout("", ".claude/skills/*/SKILL.md", described, SKILL),
            Layout("copilot-subagent", ".github/agents/*.agent.md", described, SUBAGENT),
            Layout("copilot-subagent", ".github/agents/*.md", by_name, SUBAGENT),
            Layout("copilot-command", ".github/prompts/**/*.prompt.md", by_name, COMMAND),
        ),
    ),
    Agent(
        "cursor", "Cursor",
        rules=(
            Layout("cursor", ".cursorrules"),
            Layout("cursor-rule", ".cursor/rules/**/*.mdc", scopes.cursor_rule),
            Layout("", "AGENTS.md"),
            Layout("cursor-stray", ".cursor/rules/**/*.md", Misplaced("{folder}/{stem}.mdc")),
            Layout("cursor-stray", ".cursor/*.mdc", Misplaced(".cursor/rules/{stem}.mdc")),
        ),
        on_request=(
            Layout("cursor-skill", ".cursor/skills/**/SKILL.md", described, SKILL),
            Layout("", ".{agents,claude,codex}/skills/**/SKILL.md", described, SKILL),
            Layout("cursor-subagent", ".cursor/agents/*.md", skills.cursor_subagent, SUBAGENT),
            Layout("cursor-command", ".cursor/commands/**/*.md", by_name, COMMAND),
        ),
    ),
    Agent(
        "windsurf", "Windsurf",
        rules=(
            Layout("windsurf-user", "global_rules.md", limit=Limit(6000),
                   home=Outside("~/.codeium/windsurf/memories", ())),
            Layout("windsurf", ".windsurfrules", limit=Limit(12_000)),
            Layout("windsurf-rule", ".devin/rules/*.md", scopes.windsurf_rule, limit=Limit(12_000)),
            Layout("windsurf-rule", ".windsurf/rules/*.md", scopes.windsurf_rule, limit=Limit(12_000)),
            Layout("", "AGENTS.md"),
            Layout("windsurf-stray", ".windsurf/rules/*.mdc", Misplaced("{folder}/{stem}.md")),
        ),
        on_request=(
            Layout("windsurf-skill", ".windsurf/skills/*/SKILL.md", described, SKILL),
            Layout("", ".agents/skills/*/SKILL.md", described, SKILL),
            Layout("windsurf-command", ".windsurf/workflows/*.md", by_name, COMMAND),
        ),
    ),
    Agent(
        "kiro", "Kiro",
        rules=(Layout("kiro", ".kiro/steering/*.md", scopes.kiro_rule), Layout("", "AGENTS.md")),
        on_request=(Layout("kiro-skill", ".kiro/skills/*/SKILL.md", described, SKILL),),
        imports=KIRO_IMPORTS,
    ),
    Agent(
        "cline", "Cline",
        rules=(
            Layout("cline-user", "**/*.md", scopes.cline_rule, home=Outside("~/Documents/Cline/Rules", ())),
            Layout("cline", ".clinerules"),
            Layout("cline-rule", ".clinerules/**/*.{md,txt}", scopes.cline_rule,
                   but=("workflows", "hooks", "skills")),
            Layout("", ".cursorrules"),
            Layout("", ".windsurfrules"),
            Layout("", "AGENTS.md"),
        ),
        on_request=(
            Layout("cline-skill", ".cline{,rules}/skills/*/SKILL.md", described, SKILL),
            Layout("", ".claude/skills/*/SKILL.md", described, SKILL),
            Layout("cline-command", ".clinerules/workflows/*.md", by_name, COMMAND),
        ),
        notes=(Layout("memory-bank", "memory-bank/*.md"),),
    ),
    Agent(
        "roo", "Roo Code",
        rules=(
            Layout("roo-rule", ".roo/rules/**/*.{md,txt}"),
            Layout("roo", ".roorules", unless=(".roo/rules",)),
            Layout("roo-mode-rule", ".roo/rules-*/**/*.{md,txt}", scopes.roo_mode_rule),
            Layout("", "AGENTS.md"),
        ),
        on_request=(
            Layout("roo-skill", ".roo/skills/*/SKILL.md", described, SKILL),
            Layout("roo-command", ".roo/commands/*.md", by_name, COMMAND),
        ),
    ),
    Agent("kilo", "Kilo", notes=(Layout("kilo-bank", ".kilocode/rules/memory-bank/*.md"),)),
    Agent("serena", "Serena", notes=(Layout("serena", ".serena/memories/**/*.md", on_request),)),
    Agent(
        "basic-memory", "Basic Memory",
        notes=(Layout("basic-memory", ".basic-memory/**/*.md", on_request),),
    ),
    Agent(
        "openclaw", "OpenClaw",
        rules=tuple(
            Layout("", f"{name}.md", limit=OPENCLAW_LIMIT, top_only=True)
            for name in ("AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER", "HEARTBEAT", "BOOTSTRAP")
        ),
        in_workspace=True,
    ),
    Agent("hermes", "Hermes"),
    Agent(
        "", "any agent",
        notes=(
            Layout("unindexed", ".claude/memory/**/*.md", on_request),
            Layout("agent-note", ".agents/notes/**/*.md", on_request),
            Layout("agent-note", "agent-notes/*.md", on_request, top_only=True),
        ),
    ),
)
# fmt: on

BY_ID = {agent.id: agent for agent in AGENTS if agent.id}
NAMES = {id: agent.name for id, agent in BY_ID.items()}
IMPORTS = {id: agent.imports for id, agent in BY_ID.items() if agent.imports}


def _owned(agent: Agent, rows: tuple[Layout, ...]) -> list[Layout]:
    return [row._replace(agent=agent.id) for row in rows if row.role]


INSTRUCTIONS = tuple(row for agent in AGENTS for row in _owned(agent, (*agent.rules, *agent.on_request)))
_ALL_NOTES = [row for agent in AGENTS for row in _owned(agent, agent.notes)]
REGENERATED = tuple(row for row in _ALL_NOTES if row.read_only)
NOTES = tuple(row for row in _ALL_NOTES if not row.read_only)
LAYOUTS = (*INSTRUCTIONS, *REGENERATED, *NOTES)
_IN_PROJECT = [layout for layout in LAYOUTS if not (layout.home or layout.setting)]
_LONE_NAMES = {row.glob.lower() for row in _IN_PROJECT if "/" not in row.glob and not row.top_only}


@lru_cache(maxsize=20_000)
def match(path: str) -> Match | None:
    """The row that makes a path in the project memory."""
    found = best_fit(_IN_PROJECT, path, {})
    return None if found and isinstance(found.layout.when, Misplaced) and is_for_people(path) else found


def is_standing_name(name: str) -> bool:
    """Such a file is no note, wherever it lies."""
    return name.lower() in _LONE_NAMES


def holds_instructions(folder: str) -> bool:
    """Whether an agent would look into a folder of this name."""
    return any(match(f"{folder}/{inner}") for inner in ("a.md", "a.mdc", "SKILL.md", "a/SKILL.md"))
