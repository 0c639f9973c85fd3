"""The `uncertlint` command. Each subcommand imports what it needs only when it runs."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

# As a shell reports a process that the signal ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    gc.disable()  # a run builds millions of objects, and keeps nearly all that are in cycles
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        if sys.stdout and not sys.stdout.closed:  # the server closes it
            sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Python flushes stdout once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return _PIPE_CLOSED
        print(f"error: {error}", file=sys.stderr)
        return 2
    finally:
        if argv is None:
            gc.freeze()  # the process is about to end, and collecting first would add a tenth to its time
        gc.enable()


def _run(words: list[str]) -> int:
    if words[:1] == ["calibrate"]:
        from uncertlint.calibrate.command import main as calibrate

        return calibrate(words[1:])

    from uncertlint.cli.arguments import parse
    from uncertlint.cli.terminal import complain
    from uncertlint.problem import UsageError, mishap

    try:
        arguments = parse(words)
        return int(import_module(f"uncertlint.cli.{arguments.command}").run(arguments))
    except UsageError as error:
        complain(str(error))
    except OSError:
        raise
    except Exception as error:  # Python's own status for this is 1, which would read as "warnings found"
        complain(mishap(error))
    return 2
