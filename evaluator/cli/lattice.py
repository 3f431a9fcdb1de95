"""The `lattice` command line. Each handler is imported only once the arguments are parsed."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError

from evaluator import __version__
from evaluator.errors import EvaluatorError

_EPILOG = "Exit status: 0 for success, 1 for an incorrect answer or an error, 2 for bad usage."


def main() -> int:
    try:
        try:
            options = _parser().parse_args()
            from evaluator.cli import lattice_commands

            return getattr(lattice_commands, options.command)(options) or 0
        finally:
            _flush()
    except BrokenPipeError:
        pass  # the reader left, as `head` does
    except OSError as error:
        print(f"Error: {EvaluatorError('input_io', str(error))}", file=sys.stderr)
    except EvaluatorError as error:
        print(f"Error: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


def _flush() -> None:
    try:
        print(end="", flush=True)
    except OSError:
        # Or Python would try the same write again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        "lattice",
        description="Write a factory simulator in WebAssembly: match the reference, then use less "
        "fuel. Start with `lattice rules`.",
        epilog=_EPILOG,
    )
    parser.add_argument("-V", "--version", action="version", version=f"lattice {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *files: str) -> ArgumentParser:
        added = commands.add_parser(
            name, help=summary, description=summary, epilog=_EPILOG, allow_abbrev=False
        )
        for flag in files:
            added.add_argument(flag, metavar="FILE", required=True)
        return added

    solve = command("solve", "print a scenario's state, from the reference engine", "--scenario")

    run = command("run", "run a module on a scenario and judge it", "--module", "--scenario")
    run.add_argument("--entry", metavar="NAME", default="simulate", help="default: %(default)s")
    for flag, default in ("--fuel-limit", 5 * 10**9), ("--max-memory-bytes", 2**28):
        run.add_argument(
            flag, metavar="N", type=_unsigned, default=default, help="default: %(default)s"
        )

    gen = command("gen", "print a scenario, always the same one for the same arguments")
    gen.add_argument("--seed", required=True, help="64 bits, in decimal or after 0x")
    gen.add_argument("--grid", metavar="WxH", default="64x64", help="default: %(default)s")
    gen.add_argument(
        "--ticks", metavar="N", type=_unsigned, default=100_000, help="default: %(default)s"
    )
    gen.add_argument("--layout", choices=["lines", "bus"], default="lines", help="default: lines")

    schema = command("schema", "print the JSON Schema of a document")
    schema.add_argument("document", choices=["scenario", "state"])

    command("rules", "print the rules, which are enough to write an engine")

    training = command("training", "write scenarios with their answers, and a starter engine")
    training.add_argument("--out", metavar="DIR", required=True)

    witness = command("witness", "write our own engine, whose fuel is par")
    witness.add_argument("--out", metavar="FILE", required=True)

    grade = command("grade", "score a module on the held-out scenarios", "--module")
    grade.add_argument("--json", action="store_true", help="print JSON for a program to read")

    for printer in solve, gen, schema:
        printer.add_argument("--out", metavar="FILE", help="write here instead")
    return parser


def _unsigned(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and int(text) < 2**64):
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**64 - 1}")
    return int(text)
