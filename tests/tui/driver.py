"""Drives a real workbench from plain, synchronous tests."""

import asyncio
import math
import unicodedata
from contextlib import suppress

from textual import events
from textual.errors import NoWidget
from textual.strip import Strip

from memdesk.tui.app import Workbench


def painted(screen):
    """Its rows as they are drawn: each visible widget over those behind it."""
    places = {}
    for widget in screen.walk_children(with_self=True):
        with suppress(NoWidget):
            places[widget] = screen.find_widget(widget)
    rows = [Strip.blank(screen.size.width)] * screen.size.height
    for widget, place in sorted(places.items(), key=lambda item: item[1].order):
        seen = place.visible_region.intersection(screen.size.region)
        if seen and widget.visible:
            for y, strip in enumerate(widget.render_lines(seen.translate(-place.region.offset)), seen.y):
                rows[y] = Strip.join([rows[y].crop(0, seen.x), strip, rows[y].crop(seen.right)])
    return rows


class Driver:
    """Keys are sent in one burst, as from a fast typist, and then everything is waited for."""

    def __init__(self, app, size=(120, 36), settles=True):
        """Without `settles`, nothing waits for the work in the background."""
        self.app, self._settles = app, settles
        self._runner = asyncio.Runner()
        self._session = app.run_test(size=size, notifications=True)
        self.pilot = self.run(self._session.__aenter__())
        self.settle()

    @classmethod
    def on(cls, ws, size=(120, 36), watch=False):
        app = Workbench(ws, watch=watch)
        app.view.late_delay = 0
        app.panes["overview"].reading_time = math.inf
        driver = cls(app, size)
        driver.until(lambda: app.scanned)
        return driver

    def run(self, awaitable):
        async def limited():
            async with asyncio.timeout(60):
                return await awaitable

        return self._runner.run(limited())

    async def _settled(self):
        for _ in range(2):
            if self.app.return_code is None:
                await self.pilot.pause(0)
                await self.app.settled(self._settles)

    def settle(self):
        self.run(self._settled())

    def until(self, condition):
        async def wait():
            while not condition():
                await self.pilot.pause(0.02)

        self.run(wait())
        self.settle()

    def press(self, *keys):
        async def send():
            for key in keys:
                character = " " if key == "space" else key if len(key) == 1 else None
                is_sign = len(key) == 1 and not key.isalnum()  # Textual spells these out
                name = unicodedata.name(key).lower().replace(" ", "_") if is_sign else key
                await self.app.on_event(events.Key(name, character))
            await self.app.settled(self._settles)

        self.run(send())
        self.settle()
        return self

    def type(self, text):
        return self.press(*("space" if character == " " else character for character in text))

    def find(self, pane, words):
        """Go to a pane and filter it."""
        return self.press(pane, "escape", "/").type(words).press("enter")

    def click(self, words, **options):
        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if words in line)
        self.run(self.pilot.click(offset=(line.index(words), y), **options))
        self.settle()

    def resize(self, width, height):
        self.run(self.pilot.resize_terminal(width, height))
        self.settle()

    @property
    def text(self):
        async def read():
            return "\n".join(strip.text for strip in painted(self.app.screen))

        return self.run(read())

    @property
    def pane(self):
        return self.app.view.pane

    @property
    def status(self):
        return self.app.view.status.message.plain

    @property
    def dialog(self):
        return None if self.app.screen is self.app.view else type(self.app.screen).__name__

    def svg(self):
        async def export():
            await self.pilot.pause()
            return self.app.export_screenshot(title="memdesk", simplify=True)

        return self.run(export())

    def close(self):
        try:
            self.run(self._session.__aexit__(None, None, None))
        finally:
            getattr(self.app, "finish_work", lambda: None)()
            self._runner.close()
