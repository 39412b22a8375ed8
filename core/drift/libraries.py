"""Libraries that memory says the project uses, and that stand in no manifest, lock file or import."""

import re
from collections.abc import Iterator

from memdesk.core.drift.citations import Citation
from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.manifests import GO, JS, MANIFESTS, PYTHON, RUBY, RUST, nearest, plain_name
from memdesk.core.drift.mistake import Mistake
from memdesk.core.drift.page import Page
from memdesk.core.patterns import compile_late

# A word in backticks may as well be a program or a variable, so a name is taken for a library only if it is
# one of these, or if the text calls it one. None of them is run without being listed.
_WELL_KNOWN = {
    JS: """angular ant-design apollo astro axios chakra-ui chart.js cypress d3 date-fns dayjs drizzle
        electron enzyme express fastify formik framer-motion gatsby hono husky i18next immer jasmine
        jest joi jotai jquery knex koa lodash lucide material-ui mobx mocha moment.js mongoose msw
        nestjs next.js next-auth nodemailer nuxt pinia pino playwright prisma puppeteer react
        react-hook-form react-native react-query react-router recharts recoil redux redux-toolkit rxjs
        sequelize socket.io storybook styled-components supertest svelte sveltekit swr tailwind
        tailwindcss tanstack-query three.js trpc typeorm typescript valibot vite vitest vue vuex webpack
        winston xstate yup zod zustand""",
    PYTHON: """aiohttp alembic asyncpg beautifulsoup boto3 celery django fastapi flask httpx jinja2
        langchain langgraph loguru marshmallow matplotlib numpy pandas peewee polars psycopg2 pydantic
        pytest pytorch scikit-learn scipy sqlalchemy sqlmodel streamlit structlog tensorflow typer""",
    RUST: "actix-web anyhow axum bevy clap diesel rayon reqwest serde sqlx tauri thiserror tokio",
    GO: "cobra gin gorm logrus testify viper zerolog",
    RUBY: "devise rails rspec sidekiq",
}
_APART = str.maketrans(dict.fromkeys("._-`*|:,()[]+/!;'’", " "))
_EVERYDAY = ("angular", "electron", "express", "react", "rails", "devise", "anyhow", "clap", "drizzle")


def _key(name: str) -> str:
    """One spelling, in which "Three.js" is not "three"."""
    return name.lower().translate(_APART).replace(" ", "")


_LANGUAGES = {_key(name): language for language, names in _WELL_KNOWN.items() for name in names.split()}
_FIRST_WORDS = {name.translate(_APART).split()[0] for names in _WELL_KNOWN.values() for name in names.split()}
_CLUES = {*_LANGUAGES, *_FIRST_WORDS, "library", "dependency", "package", "gem", "expo"}
ALIASES = {
    "angular": ("@angular/core",),
    "antdesign": ("antd",),
    "apollo": ("@apollo/client",),
    "beautifulsoup": ("beautifulsoup4", "bs4"),
    "chakraui": ("@chakra-ui/react",),
    "drizzle": ("drizzle-orm",),
    "framermotion": ("motion",),
    "laravel": ("laravel/framework",),
    "materialui": ("@mui/material",),
    "mui": ("@mui/material",),
    "nestjs": ("@nestjs/core",),
    "nextjs": ("next",),
    "playwright": ("@playwright/test",),
    "psycopg2": ("psycopg",),
    "pytorch": ("torch",),
    "reactquery": ("@tanstack/react-query",),
    "reactrouter": ("react-router-dom",),
    "reduxtoolkit": ("@reduxjs/toolkit",),
    "scikitlearn": ("sklearn",),
    "sveltekit": ("@sveltejs/kit",),
    "tailwind": ("tailwindcss",),
    "tanstackquery": ("@tanstack/react-query", "@tanstack/vue-query", "@tanstack/query-core"),
}
"""The packages that go by a name, in plain spelling."""

_NAME = compile_late(r"(?<![\w./@-])@?[A-Za-z][\w./-]*(?<![./-])(?: [A-Z][a-z]++){0,2}")
_PACKAGE = compile_late(r"(?:@[a-z][\w-]++/)?[a-z][a-z\d]++(?:-[a-z\d]++)*+")
_USES = compile_late(
    r"\b(?:uses?|using|with|via|prefer|powered by|built on|depends on|requires?)(?: the)?[\s*`]*+$", re.I
)
_CALLED_ONE = compile_late(r"`[\s*(]*+(?:[\w/]++ )?(?:library|dependency|npm package|gem)\b(?! inj)")
_FAMILY = compile_late(r"(?:react|vue|next|svelte|expo)-|(?P<python>pytest|django|flask)-")
_STACK = compile_late(r"stack|dependenc|librar|technolog|framework|技術|技术|依赖|依存", re.I)
_LEADS = compile_late(r"^[\s>]*+(?:[-*+]|\d++\.|\|)[\s*`\[]*+$|[:|,+][\s*`\[]*+$")
_ONE_OF_SEVERAL = compile_late(
    r"\bor\b|\betc\b|\bou\b|または|或|-(?:like|style|compatible)|\bcompatible\b", re.I
)
_LOCK_FILES = ("*.lock", "*-lock.json", "*-lock.yaml", "npm-shrinkwrap.json", "go.sum")


def is_well_known(name: str) -> bool:
    return _key(name) in _LANGUAGES or plain_name(name) in ALIASES


def unknown_libraries(page: Page, code: Codebase) -> Iterator[Mistake]:
    for citation, language in () if code.has_empty_submodules else _cited(page, _dropped(page, code)):
        names = MANIFESTS[language] if language else [name for each in MANIFESTS.values() for name in each]
        manifests = code.manifests.named(*names)
        if not manifests or None in map(code.manifests.read, manifests) or _is_present(citation.text, code):
            continue
        before, after = page.sentence(citation)
        if page.says_it_exists(citation) and not _ONE_OF_SEVERAL.search(f"{before[-40:]} {after[:40]}"):
            manifest = nearest(manifests, page.bases)
            message = f"it names {citation.text}, which is in no manifest, lock file or import"
            proof = code.manifests.line(manifest, "dependencies")
            yield Mistake(citation, message, proof, doubtful=page.generic or not page.orders)


def _dropped(page: Page, code: Codebase) -> set[str]:
    """What it has in backticks that a commit took out of a manifest."""
    removed = code.removed_names([page.file])
    return {name for name in re.findall(r"`([@a-z][\w./-]++)`", page.text) if f"library {name}" in removed}


def _cited(page: Page, dropped: set[str]) -> Iterator[tuple[Citation, str]]:
    """Each with its language, where that is known."""
    words = set(page.lower_text.translate(_APART).split())
    clues = [*words & _CLUES, *map(str.lower, dropped)]
    opening = re.compile("|".join(map(re.escape, ("`", *clues))), re.I)
    for row in (row for row in page.rows_with(*clues) if row not in page.fenced):
        line, position = page.lines[row], 0
        for clue in opening.finditer(line):
            start = clue.end() if clue[0] == "`" else clue.start()
            if start < position or not (found := _NAME.match(line, start)):
                continue
            parts = found[0].split(" ")
            spellings = (" ".join(parts[:count]) for count in range(len(parts), 0, -1))
            name = next((each for each in spellings if _key(each) in _LANGUAGES), parts[0])
            position, language = start + len(name), _LANGUAGES.get(_key(name), "")
            quoted = line[start - 1 : start] == "`" == line[position : position + 1]
            if language and (quoted or not (name in _EVERYDAY or page.in_code(row, start))):
                used = _USES.search(line, max(start - 30, 0), start)
                if used or (_LEADS.search(line, 0, start) and _STACK.search(page.surroundings(row))):
                    yield Citation(name, row, start), language
            elif quoted and _PACKAGE.fullmatch(name):
                used, family = _USES.search(line, max(start - 30, 0), start), _FAMILY.match(name)
                if (
                    name in dropped
                    or (used and family)
                    or (_CALLED_ONE.match(line, position) and line[0] != "|")
                ):
                    yield Citation(name, row, start), (PYTHON if family["python"] else JS) if family else ""


def _is_present(name: str, code: Codebase) -> bool:
    spellings = [name.lower().removesuffix(".js"), *ALIASES.get(plain_name(name), ())]
    if any(plain_name(each) in code.manifests.ranges for each in spellings):
        return True
    parts = ["[ ._-]?".join(map(re.escape, re.split("[ ._-]", each))) for each in spellings]
    pattern = re.compile(rf"(?<![a-z])(?:{'|'.join(parts)})(?:js|css)?(?![a-z])")
    listings = code.manifests.named(*(name for names in MANIFESTS.values() for name in names), *_LOCK_FILES)
    if any(pattern.search(code.manifests.text(path).lower()) for path in listings):
        return True
    written = {joint.join(re.split("[ _-]", each)) for each in spellings for joint in ("-", "_", "")}
    return any(code.paths.named(each) or any(code.search(each, any_case=True)) for each in written)
