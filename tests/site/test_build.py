import json
import subprocess
import sys
from urllib.parse import urlsplit
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.errors import EvaluatorError
from evaluator.publish.export import standings_csv
from evaluator.publish.site import plot
from evaluator.publish.site.builder import Site
from evaluator.publish.site.output import INVENTORY, write_site
from evaluator.publish.site.rendering import against_par
from evaluator.publish.site.replays import Budget
from tests.support.commands import platonik
from tests.support.league import VENUE, League
from tests.support.sites import SERVER, Parsed, build, crowd


def packed(league, budget):
    site = Site(league, SERVER, "main", budget)
    sizes = [len(data) for path, data in site.files() if "/replays/" in path]
    return site.packed["season-0001"], sum(sizes)


def test_every_link_within_the_site_is_relative_and_leads_somewhere(contest):
    pages = list(contest.out.rglob("*.html"))
    assert len(pages) == 9
    for page in pages:
        for address in Parsed(page).addresses:
            parts = urlsplit(address)
            if parts.scheme:
                assert address.startswith(f"{contest.server}/{VENUE.repository}")
                continue
            target = (page.parent / parts.path).resolve() if parts.path else page
            assert target.is_file(), (page, address)
            assert target.is_relative_to(contest.out)
            assert not parts.fragment or parts.fragment in Parsed(target).ids


def test_the_command_links_to_the_given_server_and_branch(contest, tmp_path):
    job = {"GITHUB_SERVER_URL": SERVER + "/"}
    done = platonik(
        "site", "--out", tmp_path, "--json", "--branch=trunk#1", cwd=contest.repo, env=job
    )
    report = json.loads(done.stdout)
    assert (report["results"], report["replays"], report["warnings"]) == (6, 6, [])
    history = Parsed(tmp_path / "season-0001/entrants/example_idle.html")
    home = f"{SERVER}/{VENUE.repository}"
    assert {
        f"{home}/pull/4",
        f"{home}/blob/trunk%231/season/results/season-0001/example_idle-2.json",
        f"{home}/blob/trunk%231/season/ledger/season-0001.jsonl#L5",
        "../../replay.html?season=season-0001&entry=example_idle-2&case=3",
    } <= set(history.addresses)
    assert "platonik audit --entry season-0001/example_idle-2" in history.text


def test_building_loads_no_network_library(contest, tmp_path):
    script = (
        "import sys; from evaluator.cli import site; site.main(sys.argv[1:]); "
        "sys.exit(sorted({'github', 'httpx', 'requests', 'numba'} & sys.modules.keys()) or 0)"
    )
    arguments = ["site", contest.repo, "--out", tmp_path]
    subprocess.run([sys.executable, "-c", script, *arguments], check=True)
    assert (tmp_path / "index.html").is_file()


def test_a_repository_gives_the_same_bytes_each_time(contest):
    for path, data in Site(contest.league, contest.server, "main").files():
        assert (contest.out / path).read_bytes() == data


def test_downloads_and_badges_hold_the_standings(contest):
    folder, league = contest.out / "season-0001", contest.league
    standings = json.loads((folder / "standings.json").read_bytes())
    assert [(it["rank"], it["entrant"], it["cases_passed"]) for it in standings["overall"]] == [
        (1, "github:example_resilient", 8),
        (2, "github:example_copy", 4),
        (3, "github:example_idle", 0),
    ]
    assert standings["challenges"]["challenge-0001"][1]["first_by"] == "github:example_resilient"
    assert (folder / "standings.csv").read_bytes() == standings_csv(league.contest, league.season)
    titles = {it.stem: ElementTree.parse(it).getroot()[0].text for it in folder.glob("badges/*")}
    assert titles["example_copy"] == "season 1: #2 of 3, provisional"
    assert titles["example_voided"] == "season 1: voided"


def test_a_voided_entrant_is_marked_and_keeps_a_history(contest):
    assert (
        "example_voided, every entry: A second account" in Parsed(contest.out / "index.html").text
    )
    history = Parsed(contest.out / "season-0001/entrants/example_voided.html").text
    assert "Off the boards: A second account" in history
    assert "On the board" not in history


def test_an_example_is_labelled_links_to_no_server_and_yields_to_a_real_season(tmp_path):
    league = League(VENUE._replace(example=True)).open(window=[1])
    league.enter("example_resilient")
    league.finish()
    for page in build(league, tmp_path).glob("season-0001/**/*.html"):
        parsed = Parsed(page)
        assert "An example season." in parsed.text
        assert not [it for it in parsed.addresses if urlsplit(it).scheme]
    assert "Standings Final" in Parsed(tmp_path / "index.html").text
    assert "takes no more entries" in Parsed(tmp_path / "season-0001/challenge-0001.html").text

    league.venue = VENUE
    front = Parsed(build(league.open(window=[2]), tmp_path) / "index.html")
    assert "Season 2 standings" in front.text
    assert "Standings Provisional" in front.text
    assert "season-0001/index.html" in front.addresses


def test_a_repository_without_a_season_says_so(tmp_path):
    assert platonik("site", tmp_path, "--out", tmp_path / "site").returncode == 0
    assert "No season yet" in Parsed(tmp_path / "site/index.html").text


def test_a_damaged_ledger_is_an_error_that_writes_nothing(tmp_path):
    ledger = League().open().write(tmp_path) / "season/ledger/season-0001.jsonl"
    ledger.write_bytes(ledger.read_bytes() + b"{}\n")
    done = platonik("site", tmp_path, "--out", tmp_path / "site")
    assert done.returncode == 2
    assert done.stderr.startswith("error: season/ledger/season-0001.jsonl is damaged at line 2.")
    assert not (tmp_path / "site").exists()


def test_the_recent_and_the_best_are_packed_within_the_budget():
    league = crowd(League().open(window=[1]), [990, 900, 980, 910, 1000, 1010, 1020, 1030])
    names, size = packed(league, Budget(replays=4))
    assert names == ["example_7-1", "example_1-1", "example_6-1", "example_3-1"]
    assert packed(league, Budget(size=size - 1))[0] == names[:3]
    assert len(packed(league, Budget())[0]) == 8


def test_an_entrant_adds_a_few_kilobytes_and_no_reading_of_a_result():
    def built(entrants):
        league, asked = crowd(League().open(window=[1]), range(900, 900 + entrants)), []
        files = league.all_files()
        league.read = lambda paths: asked.extend(paths) or {it: files.get(it) for it in paths}
        site = Site(league, SERVER, "main", Budget(replays=2))
        sizes = {path: len(data) for path, data in site.files()}
        assert sum("/results/" in it for it in asked) == 2
        return sizes["index.html"], sum(sizes.values())

    (small_page, small_site), (large_page, large_site) = built(20), built(120)
    assert large_page - small_page < 100 * 350
    assert large_site - small_site < 100 * 8_000


def test_a_result_that_the_ledger_does_not_name_is_not_shown():
    league = crowd(League().open(window=[1]), [990, 900, 980])
    edited, missing, _ = (it.result_path for it in league.season.entries)
    league.evidence[edited] += b" "
    del league.evidence[missing]
    site = Site(league, SERVER, "main")
    assert [it for it, _ in site.files() if "/replays/" in it] == [
        "season-0001/replays/example_2-1.js"
    ]
    assert site.warnings == [
        f"{missing} is missing, so it has no replay.",
        f"{edited} is not the file in the ledger, so it has no replay.",
    ]


def test_a_rebuild_removes_only_its_own_stale_files(tmp_path):
    out, outside = tmp_path / "site", tmp_path / "outside.txt"
    write_site([("index.html", b"1"), ("old/page.html", b"1")], out)
    for own in (out / "CNAME", out / "old/notes.txt", outside):
        own.write_text("mine")
    with (out / INVENTORY).open("a") as inventory:
        inventory.write(f"../outside.txt\n{outside}\n")
    write_site([("index.html", b"2")], out)
    left = {it.name: it.read_text() for it in tmp_path.rglob("*") if it.is_file()}
    mine = dict.fromkeys(["CNAME", "notes.txt", "outside.txt"], "mine")
    assert left == {"index.html": "2", INVENTORY: "index.html\n", **mine}


def test_a_file_of_someone_elses_is_never_replaced_and_the_build_can_be_repeated(tmp_path):
    files = [("first.html", b"ours"), ("index.html", b"ours")]
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(EvaluatorError, match=r"index\.html is not from an earlier build"):
        write_site(files, tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"
    (tmp_path / "index.html").unlink()
    assert write_site(files, tmp_path) == {"first.html": 4, "index.html": 4}


def test_the_plot_follows_the_best_counted_entry():
    league = crowd(League().open(window=[1, 2]), [1100, 950, 970, 800, 900])
    assert [it for _, it in plot.records(league.season.entries, [1])] == [950_000, 800_000]
    league.rule("voided", "example_3")
    assert plot.plot(league.season, [1]).best == 900_000
    assert plot.plot(league.season, [1, 2]).best == 950_000
    assert plot.plot(league.season, [2]) is None


@pytest.fixture(scope="module")
def five_entries():
    return crowd(League().open(window=[1]), [1000] * 5).season


@given(st.lists(st.integers(1, 10**9), min_size=5, max_size=5))
def test_the_plot_stays_in_its_frame(five_entries, costs):
    for entry, cost in zip(five_entries.entries, costs, strict=True):
        entry.tally = entry.tally._replace(cost=cost)
    drawn = plot.plot(five_entries, [1])
    assert 2 <= len(drawn.levels) <= 8
    assert (drawn.par, "par") in drawn.levels
    for x, y in [(drawn.right, drawn.end), *drawn.dots]:
        assert plot.LEFT <= x <= plot.RIGHT
        assert plot.TOP <= y <= plot.BOTTOM


def test_a_ratio_in_words():
    assert against_par(967_500) == "3.25% under"
    assert against_par(2_100_000, 2) == "5.00% over"
    assert against_par(999_999) == "<0.01% under"
    assert against_par(3_000_000, 3) == "at par"
