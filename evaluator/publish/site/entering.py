"""What a challenge's page needs to start an entry in the browser."""

from typing import NamedTuple
from urllib.parse import urlencode

from evaluator.contest import paths
from evaluator.contest.submission import new_submission
from evaluator.documents import canonical, pretty
from evaluator.publish.links import Links
from evaluator.track import AnyTrack, Challenge

# Servers commonly refuse a request line of 8 KB. The rest is room for the file's name, and for
# a sign-in page, which carries the address encoded once more.
ADDRESS_LIMIT = 6_000


class Starter(NamedTuple):
    """The witness as an entry. `editor` has it filled in, and is None if it does not fit."""

    file: bytes
    editor: str | None
    folder: str = paths.ENTRIES


def starter(track: AnyTrack, challenge: Challenge, links: Links) -> Starter:
    witness = new_submission(track, challenge, track.witness(challenge))
    editors = (
        f"{links.home}/new/{links.branch}?{urlencode({'value': write(witness)})}"
        for write in (pretty, canonical)
    )
    return Starter(pretty(witness), next((it for it in editors if len(it) <= ADDRESS_LIMIT), None))
