import json

import pytest
from pytest_textual_snapshot import SVGImageExtension, normalize_svg

from tests.chats import PROGRAMS, lesson
from tests.stand_ins import installer

SAID = {2: "no, we use pnpm here", 9: "why npm again? it breaks the lock file", 12: "keep it short please"}
LESSONS = (
    lesson("Install packages with pnpm, never npm.", ("s2", SAID[2]), ("s9", SAID[9])),
    lesson("Keep answers short.", ("s12", SAID[12]), type="persona"),
    lesson("Do not explain what was not asked.", ("s11", "spare me the lecture")),
)
OPENED = {"Deploys": (1, 4, 5, 9, 11, 12), "Old oven settings": (2,), "Supplier contacts": ()}


@pytest.fixture
def chats(write, root):
    notes = {f"memory/{title.split()[0].lower()}.md": title for title in OPENED}
    write(
        {path: f"---\nname: {title}\nwritten_at: 2026-07-01\n---\nWords.\n" for path, title in notes.items()}
    )
    write({"memory/MEMORY.md": "".join(f"- [{title}]({path[7:]})\n" for path, title in notes.items())})
    write({"AGENTS.md": "- Indent with tabs.\n"})
    for number in range(1, 13):
        chat = PROGRAMS[number % 3](root, f"s{number}", f"2026-08-{16 + number}")
        chat.say(SAID.get(number, "spare me the lecture"))
        for path in (path for path, title in notes.items() if number in OPENED[title]):
            chat.open(path)


@pytest.fixture
def lessons(chats, ws):
    ws.scanner.scan()
    (packet,) = ws.audit.packets(kind="chats")
    ws.audit.answer(packet.id, json.dumps({"lessons": LESSONS}))


def test_chats_are_read_from_the_pane_after_their_own_question(chats, start, tmp_path, monkeypatch):
    installer(tmp_path, monkeypatch)(f"print({json.dumps({'lessons': LESSONS})!r})", "claude")
    ui = start().press("2")
    assert "12 chats not read for lessons" in ui.text
    assert "YOUR CHATS" in ui.press("A").text
    ui.press("enter").until(lambda: ui.pane.listing.keys)
    assert "Install packages with pnpm" in ui.text


def test_a_candidate_shows_its_quotes_and_two_are_joined(lessons, start):
    ui = start().press("2")
    assert SAID[2] in ui.text and "2026-08-25" in ui.text
    ui.press("j", "c").type("explain").press("enter", "enter")
    assert len(ui.pane.listing.keys) == 2
    assert "spare me the lecture" in ui.find("2", "short").text and "eligible" in ui.text


def test_a_note_shows_its_strip_and_gains_a_footer_only_when_chosen(chats, start, read):
    ui = start().press("4")
    assert "not opened in 12 sessions" in ui.text and "+ <!-- uses: 0" in ui.text
    assert "Nothing to refresh" in ui.press("R").status
    ui.press("G", "r", "enter")
    assert read("memory/deploys.md").endswith("<!-- last_used: 2026-08-28 | uses: 6 | tier: active -->\n")
    assert "<!--" not in read("memory/old.md")


def test_both_panes_at_80x24(lessons, start, snapshot):
    pictures, ui = snapshot.use_extension(SVGImageExtension), start((80, 24))
    for name, keys in {"staging": "2", "refresh": "4 G"}.items():
        assert pictures(name=name) == normalize_svg(ui.press(*keys.split()).svg()), name
