"""Platonik's own command line: fixed arguments in, one JSON document out."""

import sys
from collections.abc import Sequence

from evaluator.cli import upstream_challenge as challenge
from evaluator.cli import upstream_season as season
from evaluator.cli.command import ERROR, NO, YES, error_document
from evaluator.cli.files import RESULT_LIMIT, write_output
from evaluator.cli.upstream_files import Answer
from evaluator.documents import pretty
from evaluator.errors import EvaluatorError

USAGE = {
    "run": ["EXPERIMENT"],
    "verify": ["RECEIPT"],
    "challenges": [""],
    "challenge": ["ID", "reference ID POLICY", "eval ID SUBMISSION", "verify RESULT", "board DIR"],
    "season": [
        "begin INDEX LIST MAX_ENTRIES --salt FILE",
        "show SEASON",
        "admit SEASON DIR SUBMISSION",
        "eval SEASON SUBMISSION ENTRY --salt FILE",
        "verify SEASON RESULT [--salt FILE]",
        "board SEASON DIR [--salt FILE]",
        "reveal SEASON --salt FILE",
    ],
}
_NOTES = """
Each prints one JSON document. "-" in place of a file is standard input.
Exit status: 0 for yes, 1 for a valid no, 2 for an error.
"""
_OWN_CODES = {
    "run": "invalid_experiment",
    "verify": "invalid_receipt",
    "challenge": "invalid_challenge",
    "season": "invalid_season",
}
_COMMON_CODES = (
    *("usage", "input_io", "invalid_input", "input_limit", "invalid_json", "invalid_salt"),
    *("receipt_limit", "output_io"),
)


def main(argv: Sequence[str]) -> int:
    try:
        if _asks_for_help(argv):
            lines = ["usage:", *(f"  {it}" for it in _forms(argv[0])), _NOTES]
            write_output("\n".join(lines).encode())
            return YES
        answer = _answer(argv)
        output = pretty(answer.document)
        if len(output) > RESULT_LIMIT:
            raise EvaluatorError("receipt_limit", f"The output is over {RESULT_LIMIT:,} bytes.")
        write_output(output)
        for note in answer.notes:
            print(note, file=sys.stderr)
        return YES if answer.positive else NO
    except EvaluatorError as error:
        if error.code not in _COMMON_CODES:
            error.code = _OWN_CODES[argv[0]]
        sys.stderr.buffer.write(error_document(error) + b"\n")
        return ERROR
    except KeyboardInterrupt:
        return 130


def _asks_for_help(argv: Sequence[str]) -> bool:
    match argv:
        case ["challenge" | "season"] | ["challenges" | "challenge" | "season", "help"]:
            return True
        case [command, "--help" | "-h"]:
            return command in USAGE
    return False


def _answer(argv: Sequence[str]) -> Answer:
    match argv:
        case ["run", experiment]:
            return challenge.run(experiment)
        case ["verify", receipt]:
            return challenge.verify_receipt(receipt)
        case ["challenges"]:
            return challenge.listing()
        case ["challenge", name]:
            return challenge.bundle(name)
        case ["challenge", "reference", name, policy]:
            return challenge.reference(name, policy)
        case ["challenge", "eval", name, submission]:
            return challenge.evaluate(name, submission)
        case ["challenge", "verify", result]:
            return challenge.verify(result)
        case ["challenge", "board", directory]:
            return challenge.board(directory)
        case ["season", "begin", index, window, allowance, "--salt", salt]:
            return season.begin(index, window, allowance, salt)
        case ["season", "show", manifest]:
            return Answer(season.read_manifest(manifest))
        case ["season", "admit", manifest, directory, submission]:
            return season.admission(manifest, directory, submission)
        case ["season", "eval", manifest, submission, entry, "--salt", salt]:
            return season.evaluate(manifest, submission, entry, salt)
        case ["season", "verify", manifest, result] if not result.startswith("-"):
            return season.verify(manifest, result, None)
        case ["season", "verify", manifest, result, "--salt", salt]:
            return season.verify(manifest, result, salt)
        case ["season", "board", manifest, directory]:
            return season.board(manifest, directory, None)
        case ["season", "board", manifest, directory, "--salt", salt]:
            return season.board(manifest, directory, salt)
        case ["season", "reveal", manifest, "--salt", salt]:
            return season.reveal(manifest, salt)
        case [command, *_] if command in USAGE:
            raise EvaluatorError("usage", "Expected " + "; or ".join(_forms(command)))
    raise EvaluatorError("usage", f'"{argv[0]}" is not a command. See: platonik --help')


def _forms(command: str) -> list[str]:
    return [f"platonik {command} {arguments}".rstrip() for arguments in USAGE[command]]
