"""An audit of any kind in the workbench: the question, the progress, and stopping it."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from memdesk.core.errors import Refused
from memdesk.core.health.findings import Finding
from memdesk.core.packets import Packet
from memdesk.store.audit.presets import PRESETS, configured, installed, preset
from memdesk.store.audit.program import Program
from memdesk.store.audit.sending import Sending
from memdesk.store.files.places import user_settings_file
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Field, Option
from memdesk.tui.host import Host
from memdesk.tui.lines import Line, Section, plain
from memdesk.tui.threads import Worker

_QUESTIONS = {
    "contradictions": "Send the memory to be audited?",
    "code": "Send the memory and the code, to check one against the other?",
    "chats": "Send your chats to be read for lessons?",
    "ask": "Send this item and the code to your agent?",
}
# One audit runs at a time, whichever pane started it.
_RUNNING: WeakKeyDictionary[Host, Sending] = WeakKeyDictionary()


class Auditing:
    """`key` is the action that starts and stops it."""

    def __init__(self, app: Host, kind: str = "contradictions", key: str = "conflicts.audit") -> None:
        self._app, self._ws, self._kind, self._key = app, app.ws, kind, key

    def progress(self) -> list[Line]:
        """Empty unless an audit runs."""
        if not (sending := _RUNNING.get(self._app)):
            return []
        bar = f"{'█' * (8 * len(sending.receipts) // len(sending.packets)):░<8}"
        return [
            plain(f"{bar} Auditing, {sending.summary()} · {self._app.keymap.key(self._key)} stops", "accent")
        ]

    def banner(self) -> list[Line]:
        """The progress, or else how much of the memory is still to be read."""
        if (running := self.progress()) or self._kind == "chats":
            return running
        coverage, key = self._ws.audit.coverage(self._kind), self._app.keymap.key(self._key)
        return [plain(f"{coverage} · {key} audits", "muted")] if coverage.read < coverage.memories else []

    async def start_or_stop(self) -> None:
        if self._stopped():
            return
        audit, kind = self._ws.audit, self._kind
        if packets := await self._app.work("Making packets", lambda: audit.packets(kind=kind)):
            return await self._start(packets, _QUESTIONS[kind])
        if kind == "chats":
            raise Refused("No chat of this project is waiting to be read.")
        if not (
            packets := await self._app.work("Making packets", lambda: audit.packets(again=True, kind=kind))
        ):
            raise Refused("There is no memory to audit.")
        await self._start(packets, "All of it has been audited. Start over?")

    async def ask(self, findings: Sequence[Finding]) -> None:
        """Asks the person's agent about one item. The rewrites come back as proposals."""
        if not self._stopped():
            ws = self._ws
            packets = await self._app.work(
                "Making packets", lambda: ws.audit.hand_out(ws.asking.packets_about(findings))
            )
            await self._start(packets, _QUESTIONS["ask"])

    def _stopped(self) -> bool:
        if sending := _RUNNING.get(self._app):
            sending.stop.set()
        return sending is not None

    async def _start(self, packets: list[Packet], title: str) -> None:
        if program := configured(self._ws.settings) or await self._chosen():
            sending = Sending(self._ws.audit, program, packets)
            lines = await self._app.work("Listing the files", sending.question)
            if await self._app.ask(
                dialogs.Page([Section(title, list(map(plain, lines)))], "send", widest=80)
            ):
                _RUNNING[self._app] = sending
                self._app.in_background(self._send(sending))

    async def _chosen(self) -> Program | None:
        names = installed()
        if not names:
            raise Refused(
                f"None of {', '.join(PRESETS)} is installed, "
                f"and audit_command is unset in {user_settings_file()}"
            )
        name: str | None = names[0]
        if len(names) > 1:
            name = await self._app.ask(dialogs.Choice("Audit with", [Option(each, each) for each in names]))
        if name == "ollama":
            form = await self._app.ask(
                dialogs.Form("Audit with ollama", [Field("model", hint="see `ollama ls`")])
            )
            name = (form and f"ollama:{form['model'].strip()}") or None
        return preset(name) if name else None

    async def _send(self, sending: Sending) -> None:
        app, worker, steps = self._app, Worker("audit"), sending.steps()

        def step() -> int:
            number = next(steps, 0)
            self._ws.scanner.scan()  # an answer may have written to the staging queue
            return number

        try:
            while await worker(step):
                await app.changed()
        finally:
            sending.stop.set()  # the workbench may be closing
            worker.close()
            del _RUNNING[app]
        self._ws.warnings += sending.failures
        app.say(f"Audit: {sending.summary()}", "warn" if sending.failures else "good")
        await app.changed()
