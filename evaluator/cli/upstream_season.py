"""Platonik's `season` commands."""

import json
from contextlib import suppress
from functools import partial

from pydantic_core import from_json

from evaluator.cli.files import RESULT_LIMIT, read_file
from evaluator.cli.upstream_challenge import SCORE_FIELDS
from evaluator.cli.upstream_files import (
    DOCUMENT_LIMIT,
    HABITAT,
    TRACK,
    Answer,
    each_result,
    read_submission,
    result_files,
)
from evaluator.contest.board import BoardEntry, season_board
from evaluator.contest.challenge import withheld_cases
from evaluator.contest.manifest import (
    ALLOWANCE_LIMIT,
    LAST_INDEX,
    Manifest,
    commitment,
    entry_root,
    new_manifest,
    parse_key,
    parse_number,
    parse_window,
    season_id,
)
from evaluator.contest.replay import read_season_result
from evaluator.contest.scoring import SEASON_RESULT_SCHEMA, score
from evaluator.contest.verification import (
    Attempt,
    admit,
    check_submission,
    entrant_of,
    require,
    season_challenge,
    verify_season_result,
)
from evaluator.documents import parse
from evaluator.errors import EvaluatorError

_SALT_LIMIT = 1024


def read_manifest(name: str) -> Manifest:
    return parse(Manifest, read_file(name, DOCUMENT_LIMIT))


def begin(index: str, challenges: str, max_entries: str, salt_file: str) -> Answer:
    season = season_id(parse_number(index, "INDEX", LAST_INDEX))
    window = parse_window(challenges)
    allowance = parse_number(max_entries, "MAX_ENTRIES", ALLOWANCE_LIMIT)
    salt = _read_salt(salt_file)
    supported = [TRACK.challenge(number).index for number in window]
    return Answer(new_manifest(season, commitment(season, salt), supported, allowance))


def admission(manifest_file: str, directory: str, submission_file: str) -> Answer:
    manifest, submission = read_manifest(manifest_file), read_submission(submission_file)
    own = partial(_own_attempt, manifest.id, entrant_of(submission))
    document = admit(TRACK, manifest, submission, each_result(result_files(directory), own))
    return Answer(document, document["admitted"])


def evaluate(manifest_file: str, submission_file: str, number: str, salt_file: str) -> Answer:
    manifest, submission = read_manifest(manifest_file), read_submission(submission_file)
    entry, salt = parse_number(number, "ENTRY", 2**32 - 1), _read_salt(salt_file)
    manifest.check_salt(salt)
    require(manifest.status == "open", f"The season is {manifest.status}.")
    entrant = entrant_of(submission)
    require(entrant, 'The submission names no entrant: give it "agent": {"name": "..."}.')
    challenge = season_challenge(TRACK, manifest, submission.challenge, entry)
    check_submission(TRACK, challenge, submission)
    cases = withheld_cases(TRACK, challenge, entry_root(salt, entrant, challenge.index, entry))
    scored = score(TRACK, challenge, submission, cases)
    return Answer(from_json(scored.season_result(manifest, entrant, entry)), scored.head.passed)


def verify(manifest_file: str, result_file: str, salt_file: str | None) -> Answer:
    manifest = read_manifest(manifest_file)
    outer = read_season_result(HABITAT, read_file(result_file, RESULT_LIMIT))
    salt = None if salt_file is None else _read_salt(salt_file)
    derivation = verify_season_result(HABITAT, manifest, outer, salt)
    report = {
        "schema": "platonik-season-verify-v1",
        "verified": True,
        **outer.model_dump(include={"season", "entrant", "entry"}),
        **outer.result.model_dump(include=SCORE_FIELDS),
        "derivation": derivation,
    }
    return Answer(report)


def board(manifest_file: str, directory: str, salt_file: str | None) -> Answer:
    manifest, paths = read_manifest(manifest_file), result_files(directory)
    salt = None if salt_file is None else _read_salt(salt_file)
    return Answer(season_board(manifest, each_result(paths, partial(_board_entry, manifest, salt))))


def reveal(manifest_file: str, salt_file: str) -> Answer:
    manifest, salt = read_manifest(manifest_file), _read_salt(salt_file)
    manifest.check_salt(salt)
    return Answer(manifest.model_copy(update={"status": "revealed", "salt": salt.hex()}))


def _own_attempt(season: str, entrant: str, data: bytes) -> Attempt | None:
    with suppress(ValueError):
        match from_json(data):
            case {"entrant": str(other)} if other != entrant:
                return None  # another's receipts need no reading
    outer = read_season_result(HABITAT, data)
    if (outer.schema_, outer.season, outer.entrant) != (SEASON_RESULT_SCHEMA, season, entrant):
        return None
    return Attempt(outer.entry, outer.result.challenge, outer.result.submission_hash)


def _board_entry(manifest: Manifest, salt: bytes | None, data: bytes) -> BoardEntry | None:
    outer = read_season_result(HABITAT, data)
    if outer.schema_ != SEASON_RESULT_SCHEMA:
        return None
    verify_season_result(HABITAT, manifest, outer, salt)
    return BoardEntry.of(outer.result, TRACK.challenge(outer.result.index).band)


def _read_salt(name: str) -> bytes:
    data = read_file(name, _SALT_LIMIT)
    if salt := parse_key(data.decode(json.detect_encoding(data), "replace")):
        return salt
    try:
        data.decode()
    except UnicodeDecodeError:
        raise EvaluatorError("invalid_input", f"{name} is not UTF-8 text.") from None
    raise EvaluatorError("invalid_salt", f"{name} should hold a salt: 64 hex digits.")
