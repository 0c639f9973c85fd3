"""Runs checks beside the protocol's loop, one at a time, so that an edit can cut one short."""

import asyncio
import gc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from uncertlint.api import Request, Session
from uncertlint.files.document import Document
from uncertlint.project.patience import Patience
from uncertlint.report.diagnostic import FileReport

# The command turns the collector off. Each check leaves cycles behind, which are collected in pauses: by generation,
# the seconds of quiet to wait for. The oldest holds every loaded module, and takes long.
_QUIET_BEFORE_COLLECTING = {1: 1.0, 2: 30.0}


class Checker:
    def __init__(self) -> None:
        self._session = Session(jobs=1)
        self._thread = ThreadPoolExecutor(1)
        self._under_way: set[Patience] = set()
        self._collections: list[asyncio.TimerHandle] = []

    async def check(
        self, document: Document, others: list[Document], request: Request, patience: Patience
    ) -> FileReport:
        """Raises UsageError."""
        loop = asyncio.get_running_loop()
        for timer in self._collections:
            timer.cancel()
        self._under_way.add(patience)
        try:
            check = partial(self._session.check, [document.path], request, [*others, document], patience=patience)
            outcome = await loop.run_in_executor(self._thread, check)
        finally:
            patience.withdraw()  # if this was cancelled, the thread is still at it
            self._under_way.remove(patience)
            if not self._under_way:
                waits = _QUIET_BEFORE_COLLECTING.items()
                self._collections = [loop.call_later(wait, gc.collect, generation) for generation, wait in waits]
        return outcome.files[0].report if outcome.files else FileReport(str(document.path))

    def interrupt(self) -> None:
        for patience in self._under_way:
            patience.withdraw()
