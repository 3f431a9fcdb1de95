import csv
import io
import json
import re

from evaluator.contest.records import Account
from evaluator.publish.export import standings_csv
from tests.support.commands import platonik
from tests.support.league import League, account_of


def enrolled(*logins):
    return [Account(id=account_of(it), login=it) for it in logins]


def sheet(league):
    text = standings_csv(league.contest, league.season).decode("ascii")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def cells(rows, *columns):
    return [tuple(row[it] for it in columns) for row in rows]


def test_the_ranked_come_first_and_nobody_is_left_out():
    league = League().open(roster=enrolled("Zed", "bob", "cheat", "Absent", "old-name"))
    league.enter("bob")
    league.enter("zed")
    league.enter("zed", 33)
    league.enter("cheat")
    league.enter("new-name", account=account_of("old-name"))
    league.rule("voided", "cheat")
    rows = sheet(league)
    assert cells(rows, "rank", "entrant", "enrolled_as", "status", "cases_passed") == [
        ("1", "github:zed", "github:zed", "ranked", "8"),
        ("2", "github:bob", "github:bob", "ranked", "4"),
        ("2", "github:new-name", "github:old-name", "ranked", "4"),
        ("", "github:absent", "github:absent", "absent", "0"),
        ("", "github:cheat", "github:cheat", "voided", "0"),
    ]
    assert cells(rows[3:], "attempts_used", "attempts_voided") == [("0", "0"), ("1", "1")]
    assert cells(rows[:2], "challenge-0033_passed", "challenge-0033_ratio_ppm") == [
        ("4", "1000000"),
        ("0", ""),
    ]


def test_finals_replace_the_provisional_scores():
    league = League().open(window=[1], finals_size=6)
    league.enter("ada")
    columns = ("standings", "cases_passed", "cases_total", "enrolled_as")
    assert cells(sheet(league), *columns) == [("provisional", "4", "4", "")]
    league.finish()
    assert cells(sheet(league), *columns) == [("final", "6", "6", "")]


def test_no_cell_is_a_formula_or_a_login_that_reads_as_a_number():
    logins = ["-cmd", "007", "1e5", "mar-1", "TRUE"]
    league = League().open(roster=enrolled(*logins))
    league.enter("-cmd")
    league.rule("voided", "-cmd", reason="=1+1;=2+2")
    rows = sheet(league)
    assert {row["entrant"] for row in rows} == {f"github:{it.lower()}" for it in logins}
    safe = r"|0|[1-9][0-9]{0,10}|github:[a-z0-9_-]+|voided|absent|provisional|[0-9-]+T[0-9:]+Z"
    assert [it for row in rows for it in row.values() if not re.fullmatch(safe, it)] == []


def test_the_command_writes_the_season_that_is_named(tmp_path):
    league = League().open()
    league.enter("ada")
    league.finish()
    first = league.season
    league.open().write(tmp_path)
    done = platonik("export", "--csv", "marks.csv", "--season", "1", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["rows"][0]["entrant"] == "github:ada"
    assert (tmp_path / "marks.csv").read_bytes() == standings_csv(league.contest, first)
    assert len(platonik("export", tmp_path, "--csv", "-").stdout.splitlines()) == 1

    failed = platonik("export", "--csv", "marks.csv", "--season", "9", cwd=tmp_path)
    assert (failed.returncode, 'no season "9"' in failed.stderr) == (2, True)
    assert (tmp_path / "marks.csv").read_bytes() == standings_csv(league.contest, first)
