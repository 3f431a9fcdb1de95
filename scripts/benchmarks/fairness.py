"""How often the better of two programs, about 1% apart, finishes first in seeded seasons."""

import json
from functools import partial
from random import Random
from statistics import mean
from unittest.mock import patch

from evaluator.contest.contest import live_standings
from evaluator.parallel import spread
from scripts.benchmarks.measure import Row
from scripts.benchmarks.seasons import edited_witness
from tests.support.league import League

SEASONS = 100
PADDING = {9: 1, 41: 2}  # by challenge: what makes a program about 1% worse
RIVALS = {"github:once": "sent once", "github:often": "sent 8 times with trivial edits"}


def rows(scratch, options):
    for challenge in PADDING:
        seeds = [f"{options.seed}:{challenge}:{number}" for number in range(SEASONS)]
        seasons = list(spread(partial(_season, challenge), seeds))
        gap = mean(gap for gap, _ in seasons)
        for rival, how in RIVALS.items():
            wins = [
                sum(ranks[order]["github:better"] < ranks[order][rival] for _, ranks in seasons)
                for order in range(3)
            ]
            what = f"challenge {challenge}: the better beats one {gap:.1%} worse, {how}"
            measured = "upstream's order {}, live {}, finals {}".format(*wins)
            yield Row(what, f"{measured} of {SEASONS}", "finals: all", wins[2] == SEASONS)


def _season(challenge, seed):
    """The gap in true work, and each entrant's rank upstream, live and in the finals."""
    with patch("secrets.token_hex", return_value=Random(seed).randbytes(32).hex()):
        league = League().open([challenge], finals_size=256)
    league.enter("better", challenge, edited_witness(challenge, 0))
    for edit in range(9):
        worse = edited_witness(challenge, edit, PADDING[challenge])
        league.enter("often" if edit else "once", challenge, worse)
    upstream = json.loads(league.season.board_file())["challenges"][0]["rows"]
    live = live_standings(league.season).challenges[challenge]
    league.finish()
    final = {it.entrant: it for it in league.contest.standings(league.season).challenges[challenge]}
    gap = final["github:once"].tally.work / final["github:better"].tally.work - 1
    return gap, [
        {row["entrant"]: row["rank"] for row in upstream},
        *({row.entrant: row.rank for row in rows} for rows in (live, final.values())),
    ]
