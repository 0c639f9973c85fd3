"""Least fixed points of mutually recursive questions, worked out only for the questions that are asked.

A question is a function and a key. Its answer is a set that may only grow when the answers that it reads grow: the
function acts on what it finds, never on what is missing. So the final answers don't depend on the order of asking.

An answer that grows too large is given up, and so is every answer that reads it. That too is the same in any order.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Set
from typing import Any, Generic, TypeVar

from uncertlint.project.patience import OutOfPatience, Patience

Context = TypeVar("Context")
Key = TypeVar("Key")
Item = TypeVar("Item")

# Past this depth a question waits its turn, so a chain of any length fits Python's stack.
DEEPEST = 40
NOTHING: frozenset[Any] = frozenset()


class Cell:
    __slots__ = ("answer", "is_given_up", "key", "question", "readers", "waiting")

    def __init__(self, question: Callable[[Any, Any], Set[Any]], key: Any) -> None:
        self.question = question
        self.key = key
        self.answer: Set[Any] = NOTHING
        self.readers: list[Cell] | None = []
        """Who to ask again when the answer grows. None once it is final."""
        self.waiting = False
        self.is_given_up = False


class Solver(Generic[Context]):
    def __init__(self, context: Context, is_too_large: Callable[[Set[Any]], bool]) -> None:
        self.patience: Patience | None = None
        self._is_too_large = is_too_large
        self._context = context
        self._cells: defaultdict[object, dict[Any, Cell]] = defaultdict(dict)
        self._open: list[Cell] = []
        self._queue: deque[Cell] = deque()
        self._reader: Cell | None = None
        self._depth = 0
        self._log: list[Cell] | None = None

    def ask(self, question: Callable[[Context, Key], Set[Item]], key: Key) -> Set[Item]:
        """The final answer; or, from inside another question, the answer so far. Never change it."""
        cells = self._cells[question]
        cell = cells.get(key)
        if cell is None:
            cell = cells[key] = Cell(question, key)
            self._open.append(cell)
            if self._reader is None:
                self._settle(cell)
            elif self._depth < DEEPEST:
                self._update(cell)
            else:
                cell.waiting = True
                self._queue.append(cell)
        if self._reader is None:
            if self._log is not None:
                self._log.append(cell)
        elif cell.is_given_up:
            self._reader.is_given_up = True
        elif cell.readers is not None:
            cell.readers.append(self._reader)
        return cell.answer

    def cell(self, question: Callable[[Context, Key], Set[Item]], key: Key) -> Cell:
        self.ask(question, key)
        return self._cells[question][key]

    def read_by(self, cell: Cell) -> list[Cell]:
        """The cells that a final answer was made from."""
        log: list[Cell] = []
        self._log = log
        try:
            cell.question(self._context, cell.key)
        finally:
            self._log = None
        return log

    def clear(self) -> None:
        """A cell at a time, so that other threads can run meanwhile, as they can't while the collector does it."""
        for cells in self._cells.values():
            while cells:
                cells.popitem()

    def _settle(self, first: Cell) -> None:
        try:
            if self.patience:
                self.patience.renew()
            self._update(first)
            while self._queue:
                cell = self._queue.popleft()
                cell.waiting = False
                self._update(cell)
        except OutOfPatience:
            self._forget_open()
            first.answer, first.is_given_up = NOTHING, False
            self._cells[first.question][first.key] = first
        except BaseException:
            self._forget_open()
            raise
        finally:
            for cell in self._open:
                cell.readers = None
            self._open.clear()

    def _forget_open(self) -> None:
        """Half-made answers would be wrong for the questions that are still to be asked."""
        for cell in self._open:
            del self._cells[cell.question][cell.key]
        self._queue.clear()
        self._reader, self._depth = None, 0

    def _update(self, cell: Cell) -> None:
        if cell.is_given_up:
            return
        if self.patience:
            self.patience.spend()
        outer, self._reader = self._reader, cell
        self._depth += 1
        answer = cell.question(self._context, cell.key)
        self._depth -= 1
        self._reader = outer
        if not cell.is_given_up:
            if not answer or answer is cell.answer or answer <= cell.answer:
                return
            cell.answer = answer | cell.answer if cell.answer else answer
            cell.is_given_up = self._is_too_large(cell.answer)
        if cell.is_given_up:
            cell.answer = NOTHING
        if readers := cell.readers:
            cell.readers = []
            for reader in readers:
                if not reader.waiting:
                    reader.waiting = True
                    self._queue.append(reader)
