"""Parse the named files, then report on them, each on as many cores as the work is worth."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec import msgpack

from uncertlint.api import shares
from uncertlint.api.analysis import Analysis
from uncertlint.api.request import Progress
from uncertlint.api.workers import cores, in_processes
from uncertlint.problem import Problem
from uncertlint.report.diagnostic import FileReport
from uncertlint.workspace import Workspace

# Less code than this is done sooner than a process could start.
_BYTES_PER_PROCESS = 150_000
# Each process holds its own copy of the graphs that it visits.
_MOST_PROCESSES = 8
_DIED = "the process that was analysing it died; it may have run out of memory"


def run(
    analysis: Analysis, paths: Sequence[Path], jobs: int | None, progress: Progress
) -> tuple[list[FileReport], bool]:
    """The reports, and whether another run would give the same: one that ran out of memory might not."""
    workspace = analysis.workspace
    known = workspace.lowerings.summaries
    unparsed = [path for path in paths if workspace.documents[path].digest not in known]
    for done, _ in enumerate(_parse(workspace, unparsed, _processes(workspace, unparsed, jobs)), 1):
        progress("Reading", done, len(unparsed))
    processes = _processes(workspace, paths, jobs)
    if analysis.request.has_sigmas:
        analysis.check_sigmas(paths)
        processes = 1  # the solving is done, and is in this process
    reports = []
    for report in _report(analysis, paths, processes):
        reports.append(report)
        progress("Checking", len(reports), len(paths))
    failed = any(report.problem != workspace.problem(Path(report.path)) for report in reports if report.problem)
    return reports, not failed and all(summary.is_lasting for summary in known.values())


def _processes(workspace: Workspace, paths: Sequence[Path], jobs: int | None) -> int:
    if jobs is None:
        size = sum(len(workspace.documents[path].data) for path in paths)
        jobs = min(cores(), _MOST_PROCESSES, size // _BYTES_PER_PROCESS)
    return min(jobs, len(paths))


def _parse(workspace: Workspace, paths: Sequence[Path], processes: int) -> Iterator[Path]:
    if processes <= 1:
        for path in paths:
            workspace.lowerings.lowered(workspace.documents[path])
            yield path
        return
    import uncertlint.flow.spans  # noqa: F401  (libcst is loaded once, before the fork)

    for path, entry in in_processes(partial(_lowered, workspace), shares.by_size(workspace, paths, processes)):
        if entry is None:
            workspace.lowerings.give_up(workspace.documents[path], _DIED)
        else:
            workspace.lowerings.add(workspace.documents[path].digest, entry)
        yield path


def _lowered(workspace: Workspace, path: Path) -> bytes:
    return msgpack.encode(workspace.lowerings.lowered(workspace.documents[path]))


def _report(analysis: Analysis, paths: Sequence[Path], processes: int) -> Iterator[FileReport]:
    if processes <= 1:
        yield from map(analysis.report, paths)
        return
    for path, report in in_processes(analysis.report, shares.by_kinship(analysis.workspace, paths, processes)):
        yield report or FileReport(str(path), problem=Problem(str(path), _DIED))
