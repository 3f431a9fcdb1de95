"""Platonik's `season` commands. Each reads and parses all its arguments before it checks any."""

import json
from contextlib import suppress
from functools import partial

from pydantic_core import from_json

from evaluator.cli import upstream_files as files
from evaluator.cli.files import RESULT_LIMIT
from evaluator.cli.upstream_challenge import SCORE_FIELDS
from evaluator.cli.upstream_files import HABITAT, TRACK, Answer
from evaluator.contest.board import BoardEntry, season_board
from evaluator.contest.challenge import withheld_cases
from evaluator.contest.manifest import (
    ALLOWANCE_LIMIT,
    Manifest,
    commitment,
    entry_root,
    new_manifest,
    parse_key,
    parse_ranges,
    parse_unsigned,
    season_id,
    window_of,
)
from evaluator.contest.replay import replay_season_result
from evaluator.contest.scoring import SEASON_RESULT_SCHEMA, score
from evaluator.contest.upstream_admission import (
    Attempt,
    admission_report,
    check_programs,
    check_submission,
    entrant_of,
)
from evaluator.contest.verification import require, season_challenge, verify_season_result
from evaluator.documents import parse
from evaluator.errors import EvaluatorError
from evaluator.track import LAST_INDEX

_SALT_LIMIT = 1024


def read_manifest(name: str) -> Manifest:
    return parse(Manifest, files.read(name))


def begin(index: str, challenges: str, max_entries: str, salt_file: str) -> Answer:
    number, ranges = parse_unsigned(index, "INDEX", 64), parse_ranges(challenges)
    allowance, salt = parse_unsigned(max_entries, "MAX_ENTRIES", 32), _read_salt(salt_file)
    require(1 <= number <= LAST_INDEX, f"INDEX must be from 1 to {LAST_INDEX:,}.")
    require(1 <= allowance <= ALLOWANCE_LIMIT, f"MAX_ENTRIES must be from 1 to {ALLOWANCE_LIMIT}.")
    season = season_id(number)
    supported = [TRACK.challenge(it).index for it in window_of(ranges)]
    return Answer(new_manifest(season, commitment(season, salt), supported, allowance))


def admission(manifest_file: str, directory: str, submission_file: str) -> Answer:
    manifest, submission = read_manifest(manifest_file), files.read_submission(submission_file)
    own = partial(_own_attempt, manifest.id, entrant_of(submission))
    earlier, notes = files.each_result(files.list_results(directory), own)
    document = admission_report(TRACK, manifest, submission, earlier)
    return Answer(document, document["admitted"], notes)


def evaluate(manifest_file: str, submission_file: str, number: str, salt_file: str) -> Answer:
    manifest, submission = read_manifest(manifest_file), files.read_submission(submission_file)
    entry, salt = parse_unsigned(number, "ENTRY", 32), _read_salt(salt_file)
    manifest.check_salt(salt)
    require(manifest.status == "open", f"The season is {manifest.status}.")
    entrant = entrant_of(submission)
    require(entrant, 'The submission names no entrant: give it "agent": {"name": "..."}.')
    challenge = season_challenge(TRACK, manifest, submission.challenge, entry)
    check_submission(TRACK, challenge, submission)
    check_programs(TRACK, challenge, submission)
    cases = withheld_cases(TRACK, challenge, entry_root(salt, entrant, challenge.index, entry))
    scored = score(TRACK, challenge, submission, cases)
    return Answer(from_json(scored.season_result(manifest, entrant, entry)), scored.head.passed)


def verify(manifest_file: str, result_file: str, salt_file: str | None) -> Answer:
    manifest = read_manifest(manifest_file)
    outer = replay_season_result(HABITAT, files.read(result_file, RESULT_LIMIT))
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
    manifest, paths = read_manifest(manifest_file), files.list_results(directory)
    salt = None if salt_file is None else _read_salt(salt_file)
    entries, notes = files.each_result(paths, partial(_board_entry, manifest, salt))
    return Answer(season_board(manifest, entries), notes=notes)


def reveal(manifest_file: str, salt_file: str) -> Answer:
    manifest, salt = read_manifest(manifest_file), _read_salt(salt_file)
    manifest.check_salt(salt)
    return Answer(manifest.model_copy(update={"status": "revealed", "salt": salt.hex()}))


def _own_attempt(season: str, entrant: str, data: bytes) -> Attempt | None:
    with suppress(ValueError):
        match from_json(data):
            case {"entrant": str(other)} if other != entrant:
                return None  # another's receipts need no reading
    outer = replay_season_result(HABITAT, data)
    if (outer.schema_, outer.season, outer.entrant) != (SEASON_RESULT_SCHEMA, season, entrant):
        return None
    return Attempt(outer.entry, outer.result.challenge, outer.result.submission_hash)


def _board_entry(manifest: Manifest, salt: bytes | None, data: bytes) -> BoardEntry | None:
    outer = replay_season_result(HABITAT, data)
    if outer.schema_ != SEASON_RESULT_SCHEMA:
        return None
    verify_season_result(HABITAT, manifest, outer, salt)
    return BoardEntry.of(outer.result, TRACK.challenge(outer.result.index).band)


def _read_salt(name: str) -> bytes:
    data = files.read(name, _SALT_LIMIT)
    if salt := parse_key(data.decode(json.detect_encoding(data), "replace")):
        return salt
    try:
        data.decode()
    except UnicodeDecodeError:
        raise EvaluatorError("invalid_input", f"{name} is not UTF-8 text.") from None
    raise EvaluatorError("invalid_salt", f"{name} should hold a salt: 64 hex digits.")
