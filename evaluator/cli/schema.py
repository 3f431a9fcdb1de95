"""`platonik schema`: a document's JSON Schema."""

import sys
from argparse import Namespace

from evaluator.cli.command import YES, execute, new_parser, show
from evaluator.documents import pretty
from evaluator.publish.schemas import DOCUMENTS
from evaluator.track import default_track_name, find_track


def main(argv: list[str]) -> int:
    parser = new_parser("schema", "Print a document's JSON Schema, or list them.", _schema)
    parser.add_argument(
        "name", nargs="?", choices=list(DOCUMENTS), metavar="NAME", help=", ".join(DOCUMENTS)
    )
    parser.add_argument("--track", default=default_track_name(), help="default: %(default)s")
    return execute(parser, argv[1:])


def _schema(options: Namespace) -> int:
    track = find_track(options.track)
    if options.name:
        sys.stdout.buffer.write(pretty(DOCUMENTS[options.name].schema(track)))
    else:
        summaries = {name: document.summary for name, document in DOCUMENTS.items()}
        show(options, summaries, "\n".join(f"{name:<18}{it}" for name, it in summaries.items()))
    return YES
