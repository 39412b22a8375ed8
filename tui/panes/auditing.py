"""An audit in the workbench: the question, the progress, and stopping it."""

from memdesk.core.errors import Refused
from memdesk.store.audit.program import Program, configured, installed, preset
from memdesk.store.audit.sending import Sending
from memdesk.store.files.places import user_settings_file
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Field, Option
from memdesk.tui.host import Host
from memdesk.tui.lines import Line, Section, plain
from memdesk.tui.threads import Worker


class Auditing:
    def __init__(self, app: Host) -> None:
        self._app, self._ws = app, app.ws
        self._running: Sending | None = None

    def banner(self) -> list[Line]:
        key = self._app.keymap.key("conflicts.audit")
        if sending := self._running:
            done, total = len(sending.receipts), len(sending.packets)
            return [
                plain(
                    f"{'█' * (8 * done // total):░<8} Auditing, {sending.summary()} · {key} stops", "accent"
                )
            ]
        coverage = self._ws.audit.coverage()
        return [plain(f"{coverage} · {key} audits", "muted")] if coverage.read < coverage.memories else []

    async def start_or_stop(self) -> None:
        if self._running:
            return self._running.stop.set()
        audit = self._ws.audit
        waiting = await self._app.work("Making packets", audit.packets)
        packets = waiting or await self._app.work("Making packets", lambda: audit.packets(again=True))
        if not packets:
            raise Refused("There is no memory to audit.")
        if program := configured(self._ws.settings) or await self._chosen():
            sending = Sending(audit, program, packets)
            title = "Send the memory to be audited?" if waiting else "All of it has been audited. Start over?"
            question = Section(title, [plain(line) for line in sending.question()])
            if await self._app.ask(dialogs.Page([question], "send", widest=80)):
                self._running = sending
                self._app.in_background(self._send(sending))

    async def _chosen(self) -> Program | None:
        names = installed()
        if not names:
            raise Refused(
                f"No claude, llm or ollama is installed, and audit_command is unset in {user_settings_file()}"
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
        try:
            while await worker(lambda: next(steps, 0)):
                await app.changed()
        finally:
            sending.stop.set()  # the workbench may be closing
            worker.close()
            self._running = None
        self._ws.warnings += sending.failures
        app.say(f"Audit: {sending.summary()}", "warn" if sending.failures else "good")
        await app.changed()
