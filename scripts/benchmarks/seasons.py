"""Large seasons to measure on."""

import json

from evaluator.documents import canonical, convert, sha256
from evaluator.track import find_track
from tests.support.league import account_of, write_files

WINDOW = (1, 9, 17, 25, 33, 41, 49, 57)


def edited_witness(challenge, edit, padding=0):
    """The witness with a rule that never matters: another program, and the same behaviour.

    Every edit is the same length. Each unit of `padding` costs 33 more work to load.
    """
    track = find_track("platonik")
    programs = json.loads(canonical(track.witness(track.challenge(challenge))))
    (program,) = programs.values()
    unreached = [{"kind": "memory", "slot": 3, "value": 100 + edit % 100}]
    unreached += [{"kind": "memory", "slot": 2, "value": 100 + edit // 100}]
    unreached += [{"kind": "carrying", "value": True}] * padding
    program["rules"].append({"when": unreached, "action": {"kind": "wait"}})
    return convert(track.programs_type, programs)


def write_real_season(league, directory, results):
    """Every entrant enters each challenge with a program of their own."""
    league.open(WINDOW, finals_size=256)
    for number in range(results):
        entrant, challenge = number // len(WINDOW), WINDOW[number % len(WINDOW)]
        league.enter(f"example_{entrant}", challenge, edited_witness(challenge, entrant))
        write_files(directory, league.evidence)
        league.evidence = {}
    league.reveal()
    return league.write(directory)


def pad_ledger(league, lines):
    """Signed lines like real ones, each with two small files, since scoring reads no result."""
    league.open(WINDOW)
    models = [league.score("example", challenge)[0] for challenge in WINDOW]
    for number in range(lines):
        login, entry = f"example_{number // len(WINDOW)}", number % len(WINDOW) + 1
        unique = sha256(b"%d" % number)
        cases = [
            it.model_copy(update={"work": it.work + number % 997}) for it in models[entry - 1].cases
        ]
        changes = {
            "entrant": f"github:{login}",
            "account": account_of(login),
            "entry": entry,
            "pull": 1_000_000 + number,
            "cases": cases,
            "submission_hash": unique,
            "entry_hash": sha256(unique.encode()),
            "result_hash": sha256(unique.encode() * 2),
            "root": unique[-16:],
            "head": sha256(unique.encode() * 3)[-40:],
            "submitted": league.time,
        }
        league.append(models[entry - 1].model_copy(update=changes))
        added = league.season.entries[-1]
        league.evidence |= dict.fromkeys((added.entry_path, added.result_path), b"{}")
    return league
