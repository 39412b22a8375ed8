"""A project with five places that give three Python versions."""

PYTHON = {
    ".tool-versions": "python 3.13.1\n",
    "app.py": "RETRIES = 5\n",
    "CLAUDE.md": "# Shop\r\n\r\n- Runs on Python 3.11\r\n- Keep commits small\r\n",
    "AGENTS.md": "# Shop\n\nThe service needs Python 3.12, with uv. Ask before a release.\n",
    "memory/MEMORY.md": "- [Stack](stack.md) — what it runs on\n- [Tools](tools.md) — the linter\n",
    "memory/stack.md": "---\ndescription: Built with Python 3.11\n---\n\nWe use Python 3.11 and Flask.\n",
    "memory/tools.md": "Python 3.13.1 is the runtime.\n",
}
