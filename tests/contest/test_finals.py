import json
from functools import cache

import pytest

from evaluator.contest.contest import Contest
from evaluator.contest.finals import finals_file, finals_roots
from evaluator.contest.playoff import merge, play, shard_file
from evaluator.errors import EvaluatorError
from evaluator.parallel import Shard
from tests.support.league import League

WORLDS = 6


def entered():
    league = League().open(finals_size=WORLDS)
    for entry in [("ada", 1), ("bob", 1), ("cy", 1, "idle"), ("cy", 33)]:
        league.enter(*entry)
    return league


@cache
def finished():
    league = entered()
    league.finish()
    return league


def shard_files(league, count):
    shards = [Shard(number, count) for number in range(1, count + 1)]
    return [shard_file(league.season, it, play(league.season, league, it, 1)) for it in shards]


def test_the_witness_wins_every_world_at_par_and_a_copy_is_run_once():
    finals = json.loads(finished().contest.finals["season-0001"])
    first = finals["challenges"][0]
    rows = [(it["rank"], it["cases_passed"], it["ratio"], it["first_by"]) for it in first["rows"]]
    assert rows == [(1, WORLDS, 10**6, None), (1, WORLDS, 10**6, "github:ada"), (3, 0, 10**6, None)]
    assert len(first["programs"]) == 2
    assert len({it["par"] for it in first["programs"]}) == 1


@pytest.mark.parametrize("workers", [2, 3])
def test_any_number_of_workers_gives_the_same_bytes(workers):
    league = finished()
    tallies = play(league.season, league, workers=workers)
    assert finals_file(league.season, tallies) == league.contest.finals["season-0001"]


@pytest.mark.parametrize("count", [1, 4, WORLDS + 2])
def test_any_number_of_shards_gives_the_same_bytes(count):
    league = finished()
    tallies = merge(league.season, reversed(shard_files(league, count)))
    assert finals_file(league.season, tallies) == league.contest.finals["season-0001"]


def test_a_merge_needs_each_shard_of_these_finals_once():
    other = entered()
    other.reveal()
    one, two = shard_files(finished(), 2)
    for files in ([], [one], [one, one], [one, two, two], [one, b"{}"], shard_files(other, 1)):
        with pytest.raises(EvaluatorError, match="shard"):
            merge(finished().season, files)


def test_finals_need_the_reveal_and_the_entries_that_were_scored():
    league = entered()
    with pytest.raises(EvaluatorError, match="only while it is revealed"):
        play(league.season, league)
    league.reveal()
    league.evidence[league.season.entries[0].entry_path] += b" "
    with pytest.raises(EvaluatorError, match="not the file that the ledger names"):
        play(league.season, league)


def test_every_entry_changes_every_root_and_no_ruling_does():
    league = entered()
    league.reveal()
    roots = finals_roots(league.season)
    league.rule("voided", "ada")
    assert finals_roots(league.season) == roots
    league.season.entries.pop()
    assert not set(finals_roots(league.season).values()) & set(roots.values())


def test_a_ruling_after_the_finals_ranks_them_again():
    league = entered()
    league.finish()
    before = league.contest.finals["season-0001"]
    league.rule("voided", "ada")
    contest = Contest.load(league)
    assert contest.season().last.record.kind == "finalized"
    standings = contest.standings(contest.season())
    assert standings.final
    assert {row.entrant for row in standings.overall} == {"github:bob", "github:cy"}
    league.rule("restored", "ada")
    assert league.contest.finals["season-0001"] == before
