"""Seeded projects that try an agent's rules of loading, with a marker word in each file."""

import json
from dataclasses import dataclass, field
from itertools import count
from random import Random

AGENTS = ("claude", "codex", "gemini", "opencode")
SOURCE = "src/deep/app.ts"
"""The file that the agent is made to read, so that scoped rules arrive."""

_WORDS = ("deploy", "cache", "schema", "review", "branch", "queue", "retry", "naïve", "—", "tests")
_IMPORTS = (
    *(
        "@N",
        "@./N",
        "see @N now",
        "@N.",
        "@N,",
        "@N: the rules",
        "(@N)",
        "@N#part",
        "**@N**",
        "_@N_",
        "[@N](x)",
    ),
    *(
        "[x](@N)",
        "`@N`",
        "<!-- @N -->",
        "x <!-- @N --> y",
        "> @N",
        "- @N",
        "x\n\n    @N",
        "```\n@N\n```",
        "x@N",
    ),
    *(
        "~~~\n@N\n~~~",
        "| a |\n|---|\n| @N |",
        "# @N",
        '"@N"',
        "@ N",
        "<div>\n@N\n</div>",
        "@N)",
        "~~@N~~",
        "@N's",
    ),
    *(
        "- a\n  - b @N",
        "- a ` @N ` b",
        "a ` @N ` b",
        "<b>@N</b>",
        "a:@N",
        "1. **A**: @N — b",
        "@N:12",
        "@N。",
    ),
)
_IMPORTED = ("docs/{}.md", "{}.md", "{}.md", "_{}.md", "1{}.md", "a b{}.md", "{}.txt", "{}.mdc", ".ai/{}.md")
_SCOPES = (
    *(
        'paths: ["**"]',
        'paths: ["**/*"]',
        "paths:\n  - **/*.ts",
        "paths: **/*.ts",
        "paths: src/**/*.ts, lib/**",
    ),
    *(
        "paths:\n  - src/**",
        "paths: []",
        "paths:",
        'globs: "*.ts"',
        'Paths: ["lib/**"]',
        'paths: ["**", "x/**"]',
    ),
    *(
        'description: a: b\npaths:\n  - "lib/**"',
        'paths: ["[bad"]',
        "paths: {src,b}/**",
        "paths:\n  - {src,b}/**",
    ),
    *(
        'paths: ["./src/**"]',
        'paths: ["/src/**"]',
        'paths: ["app.ts"]',
        'paths: ["deep/**"]',
        'paths: ["SRC/**"]',
    ),
    *(
        'paths: ["src/*.ts"]',
        'paths: ["src/**/*.{ts,tsx}"]',
        'paths: "x/**", "src/**"',
        'paths:\n\t- "src/**"',
    ),
    *('paths: ["x/**"]\npaths: ["src/**"]', 'paths: ["x/**, src/**"]', 'paths: "src/**" # why', "title: A"),
)
_SOUND = "name: NAME\ndescription: ABOUT"
_HEADERS = (
    *[_SOUND] * 8,
    *("description: ABOUT", "name: NAME", "name: NAME\ndescription:"),
    *(_SOUND.replace("ABOUT", about) for about in ("Use when: ABOUT", '"ABOUT" is it', "[Beta] ABOUT")),
    *(_SOUND.replace("ABOUT", about) for about in (">\n  ABOUT\n  and more", "ABOUT\n  such as: this")),
    *(f"{_SOUND}\n{more}" for more in ("stray words", "name: NAME", "disable-model-invocation: true")),
    *(f"{_SOUND}\n{more}" for more in ("argument-hint: [a] [b]", "allowed-tools: Bash(git add:*), Read")),
    *(f"{_SOUND}\n{more}" for more in ("metadata:\n  team: web", "tags: [a\n  b: }", "when_to_use: often")),
)
_SKILL_FOLDERS = (
    ".claude",
    ".agents",
    ".codex",
    ".gemini",
    ".opencode",
    ".github",
    "api/.claude",
    "api/.agents",
)
_SKILL_FOLDERS += ("~/.claude", "~/.agents", "~/.codex", "~/.gemini", "~/.config/opencode")
_OWN_FOLDER = {"claude": ".claude", "codex": ".agents", "gemini": ".gemini", "opencode": ".opencode"}
_STANDING = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.override.md", ".claude/AGENTS.md")
_STANDING += (
    "GEMINI.md",
    ".gemini/GEMINI.md",
    ".codex/AGENTS.md",
    "api/CLAUDE.md",
    "api/AGENTS.md",
    "AGENTS.md",
)
_STANDING += ("api/GEMINI.md", "~/.claude/CLAUDE.md", "~/.codex/AGENTS.md", "~/.codex/AGENTS.override.md")
_STANDING += (
    "~/.gemini/GEMINI.md",
    "~/.config/opencode/AGENTS.md",
    "TEAM.md",
    "gemini.md",
    "../CLAUDE.local.md",
    "docs/style.md",
)


@dataclass
class Sample:
    """`marks` are sent with a file's body, and `names` with the line that lists it."""

    agent: str
    seed: int
    files: dict[str, str] = field(default_factory=lambda: {SOURCE: "export {}\n"})
    links: dict[str, str] = field(default_factory=dict)
    marks: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    codex_settings: str = ""


def sample(agent: str, seed: int) -> Sample:
    maker = _Maker(Sample(agent, seed), Random(f"{agent} {seed}"))
    maker.standing_files()
    maker.settings()
    maker.skills()
    if agent == "claude":
        maker.rules()
    return maker.made


@dataclass
class _Maker:
    made: Sample
    random: Random
    numbers: count = field(default_factory=count)

    def put(self, path, above="", below="", lines=None):
        self.made.marks[path] = mark = f"ZB{next(self.numbers)}QZ"
        items = (f"- {self.words(12)}\n" for _ in range(lines or self.random.randint(4, 30)))
        aside = self.random.choice(["", "", f"<!-- {self.words(30)} -->\n\n"])
        self.made.files[path] = f"{above}# Notes\n\nUse {mark}.\n\n{aside}{''.join(items)}\n{below}\n"

    def words(self, many):
        return " ".join(self.random.choices(_WORDS, k=many))

    def as_saved(self, header):
        """With the accidents of real files."""
        lead = self.random.choice([""] * 12 + ["\ufeff", "\n", "<!-- mine -->\n"])
        text = f"{lead}---\n{header}\n" + self.random.choice(["---\n"] * 20 + [""])
        return text.replace("\n", self.random.choice(["\n"] * 5 + ["\r\n"]))

    def standing_files(self):
        main = {"claude": ["CLAUDE.md", "AGENTS.md"], "gemini": ["GEMINI.md"]}.get(
            self.made.agent, ["AGENTS.md"]
        )
        chosen = [path for path in _STANDING if self.random.random() < 0.35]
        for path in chosen:
            self.put(path)
        self.put(self.random.choice(main), below=self.imports(12), lines=self.random.choice([40, 40, 450]))
        if (
            "CLAUDE.md" not in self.made.files
            and "AGENTS.md" in self.made.files
            and self.random.random() < 0.3
        ):
            self.made.links["CLAUDE.md"] = "AGENTS.md"
        if self.made.agent == "claude":
            self.put("MEMORY/MEMORY.md", lines=self.random.choice([20, 260]))

    def imports(self, many):
        written = []
        for form in self.random.sample(_IMPORTS, many):
            path = self.random.choice(_IMPORTED).format(f"i{next(self.numbers)}")
            self.put(path)
            written.append(form.replace("N", path.replace(" ", self.random.choice([" ", "\\ "]))))
        for hop in range(depth := self.random.randint(1, 7)):
            self.put(f"chain/{hop}.md", below=f"@{hop + 1}.md" if hop + 1 < depth else "")
        return "\n\nAnd:\n\n".join([*written, "@chain/0.md", self.random.choice(["", "@./chain/0.md"])])

    def settings(self):
        if self.random.random() < 0.4:
            return
        self.made.codex_settings = 'project_doc_fallback_filenames = ["NONE.md", "TEAM.md", "CLAUDE.md"]'
        if self.made.agent == "codex" and self.random.random() < 0.6:
            self.put("TEAM.md")
            self.made.links.clear()
            del self.made.files["AGENTS.md"], self.made.marks["AGENTS.md"]
        named = {"context": {"fileName": self.random.choice(["AGENTS.md", ["TEAM.md", "AGENTS.md"]])}}
        self.made.files |= {
            ".gemini/settings.json": f"// ours\n{json.dumps(named)}",
            ".claude/settings.json": json.dumps({"claudeMdExcludes": ["**/rules/web/*.md", "CLAUDE.md"]}),
            "opencode.jsonc": '// ours\n{"instructions": ["docs/*.md", "TEAM.md"],}',
        }
        self.put("~/.gemini/tmp/project/memory/MEMORY.md")

    def rules(self):
        for scope in self.random.sample(_SCOPES, 14):
            folder = self.random.choice([".claude/rules"] * 6 + [".claude/rules/web", "~/.claude/rules"])
            name, below = f"r{next(self.numbers)}", ""
            if folder == ".claude/rules" and self.random.random() < 0.2:
                self.put(f"docs/{name}.md")
                below = f"@../../docs/{name}.md"
            self.put(
                f"{folder}/{name}.{self.random.choice(['md'] * 9 + ['mdc'])}", self.as_saved(scope), below
            )

    def skills(self):
        own = _OWN_FOLDER[self.made.agent]
        others = {
            "claude": [".claude/agents/{}.md", ".claude/commands/{}.md", ".claude/commands/git/{}.md"],
            "gemini": ["~/.gemini/agents/{}.md", ".gemini/agents/{}.md"],
        }.get(self.made.agent, [])
        places = [
            *[f"{own}/skills/{{}}/SKILL.md"] * 8,
            *(f"{top}/skills/{{}}/SKILL.md" for top in _SKILL_FOLDERS),
        ]
        places += [f"{own}/skills/{inner}" for inner in ("group/{}/SKILL.md", "{}/skill.md", "{}.md")]
        for place in self.random.choices([*places, *others * 4], k=24):
            path = place.format(name := f"zn{next(self.numbers)}q")
            header = self.random.choice(_HEADERS).replace("NAME", name).replace("ABOUT", self.words(25))
            self.put(path, self.as_saved(header))
            self.made.names[path] = name
