from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator.contest.contest import live_standings
from evaluator.publish.standings_page import standings_page
from tests.contest.paper import PAR, Paper


def rows(paper, challenge=1):
    listed = live_standings(paper.season).challenges[challenge]
    return [(row.rank, row.entry.name, row.tally.ratio) for row in listed]


def test_cases_passed_come_before_ratio_and_a_failed_case_costs_par():
    paper = Paper().open().add("quitter", works=[-1] * 4).add("quick", works=[1, 1, 1, -9999])
    paper.add("slow", works=[300] * 4)
    assert rows(paper) == [
        (1, "slow-1", 3_000_000),
        (2, "quick-1", 257_500),
        (3, "quitter-1", 10**6),
    ]


def test_equal_scores_share_a_rank_in_the_order_they_were_sent_not_scored():
    paper = Paper().open().add("best", works=[50] * 4).add("ada").add("last", works=[101] * 4)
    paper.add("zed", submitted=paper.time - timedelta(days=1))
    assert [row[:2] for row in rows(paper)] == [
        (1, "best-1"),
        (2, "zed-1"),
        (2, "ada-1"),
        (4, "last-1"),
    ]


def test_an_entrant_has_one_row_for_the_first_of_their_best():
    paper = Paper().open()
    for work in (90, 80, 80, 95):
        paper.add("ada", works=[work] * 4)
    assert rows(paper) == [(1, "ada-2", 800_000)]


def test_overall_an_unentered_challenge_is_no_case_at_par():
    paper = Paper().open().add("one", works=[50] * 4).add("tried", works=[50] * 4)
    paper.add("tried", 33, [-1] * 4).add("both").add("both", 33, [200] * 4)
    assert [tuple(row) for row in live_standings(paper.season).overall] == [
        (1, "github:both", 8, 3_000_000, 2),
        (2, "github:one", 4, 1_500_000, 1),
        (2, "github:tried", 4, 1_500_000, 2),
    ]


def test_a_copy_is_marked_with_whoever_sent_it_first():
    paper = Paper().open().add("copier", programs="same")
    paper.add("author", programs="same", submitted=paper.time - timedelta(days=1))
    marks = [(row.entrant, row.first_by) for row in live_standings(paper.season).challenges[1]]
    assert marks == [("github:author", None), ("github:copier", "github:author")]


works = st.lists(st.sampled_from([-7, 50, PAR]), min_size=4, max_size=4)
entries = st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from([1, 33]), works), max_size=12)


@settings(max_examples=60)
@given(entries)
def test_an_overall_rank_is_one_more_than_the_number_who_did_better(sent):
    paper, best = Paper().open(allowance=12), {}
    for login, challenge, done in sent:
        paper.add(login, challenge, done)
        score = -sum(it > 0 for it in done), sum(it if it > 0 else PAR for it in done)
        best.setdefault(login, {1: (0, 4 * PAR), 33: (0, 4 * PAR)})
        best[login][challenge] = min(best[login][challenge], score)
    totals = {login: tuple(map(sum, zip(*it.values(), strict=True))) for login, it in best.items()}
    assert {row.entrant: row.rank for row in live_standings(paper.season).overall} == {
        f"github:{login}": 1 + sum(other < total for other in totals.values())
        for login, total in totals.items()
    }


def test_the_page_stops_growing_well_below_what_github_renders():
    paper, sizes = Paper().open(window=range(1, 13), allowance=12), []
    for accounts in (range(200), range(200, 400)):
        for account in accounts:
            login = f"{account:039d}"
            for challenge in range(1, 13):
                paper.add(login, challenge, programs="same")
            if account % 10 == 0:
                paper.rule("voided", login, reason="`" * 200)
        sizes.append(len(standings_page(paper.contest)))
    assert sizes[1] - sizes[0] < 100
    assert 3 * sizes[1] < 500_000
