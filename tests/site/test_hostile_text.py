"""Whatever an entrant, an organizer or a track writes is only ever text on a page."""

import json
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from evaluator.contest.records import CaseScore
from evaluator.contest.submission import Agent
from evaluator.documents import canonical
from evaluator.publish.links import replay_page
from evaluator.publish.site import builder
from evaluator.publish.site.replays import standalone_page
from evaluator.tracks.habitat.track import HabitatTrack
from tests.support.browser import watched_page
from tests.support.league import League
from tests.support.sites import build

HOSTILE = "\"'></title></script><!--<img id=planted src=planted.png onerror=alert(1)>{{7*7}}"


class HostileTrack(HabitatTrack):
    title = work_unit = HOSTILE

    def challenge(self, index):
        return replace(super().challenge(index), family=HOSTILE, summary=HOSTILE)

    def draw(self, challenge, seed):
        return seed

    def par(self, challenge, case):
        return 1

    def witness(self, challenge):
        return HOSTILE

    def rules(self, challenge):
        return (
            f"# Goal\n\n{HOSTILE}\n\n<script>alert(1)</script>\n\n[link](javascript:alert(1)) "
            "![image](planted.png)\n\n| cost |\n|--:|\n| 1 |"
        )

    def picture(self, case):
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" id="planted" viewBox="0 0 9 9" '
            'onload="alert(1)"><image href="planted.png"/></svg>'
        )


@pytest.fixture
def unguarded(browser, tmp_path):
    """A page with the policy off, so that it is the escaping that is tested."""
    with watched_page(browser, tmp_path.as_uri(), bypass_csp=True) as page:
        yield page


def is_inert(page):
    return page.locator("#planted, [onerror], [href^=javascript], [src*=planted]").count() == 0


def with_hostile_strings(value, keep=("schema", "heading")):
    if isinstance(value, dict):
        return {k: it if k in keep else with_hostile_strings(it) for k, it in value.items()}
    if isinstance(value, list):
        return [with_hostile_strings(it) for it in value]
    return HOSTILE if isinstance(value, str) else value


def test_every_page_shows_hostile_fields_as_text(unguarded, tmp_path, monkeypatch):
    league = League().open(window=[1])
    record, evidence = league.score("__proto__", agent=Agent(name=HOSTILE, notes=HOSTILE))
    cases = [CaseScore(passed=n > 0, work=1, par=1, why=HOSTILE) for n in range(4)]
    league.append(record.model_copy(update={"cases": cases, "approver": HOSTILE}))
    league.evidence |= evidence.files()
    league.enter("w" * 39)
    league.rule("voided", "__proto__", 1, reason=HOSTILE)
    monkeypatch.setattr(builder, "find_track", lambda name: HostileTrack())
    site = build(league, tmp_path).as_uri()
    unguarded.set_viewport_size({"width": 360, "height": 640})
    for path, place in [
        ("index.html", ".voids"),
        ("season-0001/entrants/__proto__.html", ".cases"),
        (replay_page(league.season.entries[0], 1), "#verdict"),
        (replay_page(league.season.entries[0], 2), "#origin"),
        ("season-0001/challenge-0001.html", ".prose"),
    ]:
        unguarded.goto(f"{site}/{path}")
        expect(unguarded.locator(place)).to_contain_text(HOSTILE)
        assert is_inert(unguarded)
        assert unguarded.evaluate("document.documentElement.scrollWidth") == 360
    expect(unguarded.locator(".prose h3")).to_have_text("Goal")
    expect(unguarded.locator(".prose td")).to_have_class("number")


def test_a_hostile_result_is_text_in_the_player(unguarded, contest, tmp_path):
    entry = contest.league.season.entries[1]
    result = with_hostile_strings(json.loads(contest.league.evidence[entry.result_path]))
    result["result"]["receipts"][0]["experiment"]["links"] = []  # their ends are named by strings
    page = tmp_path / "replay.html"
    page.write_bytes(standalone_page(contest.league.track, result, 1))
    unguarded.goto(page.as_uri())
    expect(unguarded.locator("h1")).to_contain_text(HOSTILE)
    unguarded.keyboard.press("ArrowRight")
    expect(unguarded.locator(".deed")).to_contain_text(HOSTILE)
    assert is_inert(unguarded)
    plain = {"schema": "__proto__-receipt-v1", "experiment": HOSTILE, "result": {HOSTILE: 1}}
    file = {"name": "<img id=planted>", "mimeType": "text/html", "buffer": canonical(plain)}
    unguarded.set_input_files("#file", file)
    expect(unguarded.locator("#stage pre")).to_have_count(2)
    assert is_inert(unguarded)


def test_an_address_cannot_name_a_script_or_a_link(page, contest):
    for season, entry in [
        ("season-0001", "../../assets/board-1"),
        ("season-0001", HOSTILE),
        ("__proto__", "example_idle-1"),
        ("../contest/season-0001", "example_idle-1"),
    ]:
        page.goto(f"{contest.url}replay.html?{urlencode({'season': season, 'entry': entry})}")
        expect(page.locator("#notice")).to_contain_text("names no entry")
        assert is_inert(page)


def test_the_policy_stops_a_script_that_got_into_a_page(page, contest):
    page.goto(contest.url)
    page.evaluate(
        "document.head.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))"
    )
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in page.problems.pop()
