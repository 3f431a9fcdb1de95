"""What our own commands share: `--json`, exit statuses, errors and progress."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pkgutil import resolve_name

from evaluator.documents import canonical, pretty
from evaluator.errors import EvaluatorError
from evaluator.parallel import Progress, unwatched

YES, NO, ERROR = 0, 1, 2

Handler = Callable[[Namespace], int]


def new_parser(name: str, description: str, handler: Handler) -> ArgumentParser:
    return handled_by(ArgumentParser(f"platonik {name}", description=description), handler)


def handled_by(parser: ArgumentParser, handler: Handler) -> ArgumentParser:
    parser.add_argument("--json", action="store_true", help="print JSON for a program to read")
    parser.set_defaults(handler=handler)
    return parser


def deferred(name: str) -> Handler:
    """The handler `module:function`, imported only if it is called."""
    return lambda options: int(resolve_name(name)(options))


def execute(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    """Parse the arguments and call their handler. An error is a message and status 2."""
    options = Namespace(json=False)
    try:
        parser.parse_args(arguments, options)
        status: int = options.handler(options)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _complain(EvaluatorError("input_io", str(error)), options.json)
    except EvaluatorError as error:
        _complain(error, options.json)
    except KeyboardInterrupt:
        return 130
    return ERROR


def show(options: Namespace, document: object, text: str) -> None:
    """Print `document` if `--json` was given, and otherwise `text`."""
    print(pretty(document).decode().rstrip("\n") if options.json else text)


def error_document(error: EvaluatorError) -> bytes:
    details = {"code": error.code, "message": str(error)}
    return canonical({"schema": "platonik-error-v1", "error": details})


def positive(text: str) -> int:
    """An argument's type."""
    if not (text.isdecimal() and int(text) > 0):
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """Shows progress on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    # No refresh thread: worker processes are forked while the bar is up.
    with rich.progress.Progress(console=console, transient=True, auto_refresh=False) as bar:
        task = bar.add_task(title, total=None)

        def advance(done: int, total: int) -> None:
            redraw = done % max(1, total // 200) == 0
            bar.update(task, completed=done, total=total, refresh=redraw)

        yield advance


def _complain(error: EvaluatorError, as_json: bool) -> None:
    print(error_document(error).decode() if as_json else f"error: {error}", file=sys.stderr)
