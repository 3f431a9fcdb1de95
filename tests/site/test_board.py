import json
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from evaluator.contest.admission import Change, entry_path, read_entry
from evaluator.publish.site.entering import ADDRESS_LIMIT
from tests.support.browser import watched_page
from tests.support.league import VENUE, League
from tests.support.sites import build, crowd

PAGES = [
    "index.html",
    "season-0001/challenge-0033.html",
    "season-0001/entrants/example_idle.html",
    "replay.html?season=season-0001&entry=example_idle-2",
]


def names(page):
    return [it.split("\n")[0].strip() for it in page.locator(".board tbody th").all_inner_texts()]


def test_the_standings_can_be_read_without_scripts(browser, contest):
    with watched_page(browser, contest.url, java_script_enabled=False) as page:
        page.goto(contest.url)
        assert names(page) == ["The witness", "example_resilient", "example_copy", "example_idle"]
        expect(page.locator("h2#standings")).to_contain_text("Provisional")
        expect(page.locator(".figures time")).to_have_text("2027-03-01 00:00:00 UTC")
        expect(page.get_by_role("searchbox")).to_be_hidden()
        page.get_by_role("link", name="Crossing 1").first.click()
        expect(page.get_by_role("row", name="example_copy")).to_contain_text(
            "first sent by example_resilient"
        )


def test_search_and_sorting_reach_every_row_of_a_long_board(page, tmp_path):
    league = crowd(League().open(window=[1]), range(1057, 997, -1))
    page.goto((build(league, tmp_path) / "season-0001/challenge-0001.html").as_uri())
    assert names(page)[:4] == ["example_59", "example_58", "The witness", "example_57"]
    assert len(names(page)) == 51
    page.get_by_role("searchbox").fill(" @Example_0")
    assert names(page) == ["The witness", "example_0"]
    expect(page.locator("[data-matches]")).to_have_text("Found 1 of 60.")
    page.get_by_role("searchbox").fill("")
    ratio = page.get_by_role("button", name="Ratio")
    ratio.press("Enter")
    ratio.press("Enter")
    assert names(page)[:2] == ["example_0", "example_1"]
    expect(page.locator("[aria-sort=descending]")).to_have_text("Ratio")
    page.get_by_role("button", name="Show all 60").click()
    assert len(names(page)) == 61
    page.get_by_role("button", name="Entrant").click()
    assert names(page)[:3] == ["example_0", "example_1", "example_10"]


def test_the_deadline_counts_down(page, contest):
    for day, words in [(20, "in 9 days"), (28, "in 24 hours")]:
        page.clock.set_fixed_time(datetime(2027, 2, day, tzinfo=UTC))
        page.goto(contest.url)
        expect(page.locator("[data-until]")).to_have_text(words)
    page.clock.set_fixed_time(datetime(2027, 3, 2, tzinfo=UTC))
    page.reload()
    expect(page.locator("[data-until]")).to_have_text("has passed")


@pytest.mark.parametrize("challenge", ["challenge-0001", "challenge-0033"])
def test_enter_opens_the_editor_on_an_entry_that_would_be_admitted(browser, contest, challenge):
    editor = f"{contest.server}/{VENUE.repository}/new/main?"
    with watched_page(browser, contest.url, editor) as page:
        page.route(lambda url: url.startswith(editor), lambda route: route.fulfill(body="editor"))
        page.goto(f"{contest.url}season-0001/{challenge}.html")
        login = page.get_by_label("Your GitHub login")
        login.fill("../other&value=x")
        login.press("Enter")
        assert login.evaluate("it => it.validity.patternMismatch")
        login.fill(" @Example_New ")
        with page.expect_navigation():
            login.press("Enter")
        address = page.url
    query = parse_qs(urlsplit(address).query)
    (filename,), (value,) = query["filename"], query["value"]
    assert address.startswith(editor)
    assert len(address) < ADDRESS_LIMIT + 100
    assert entry_path("Example_New", [Change(filename, "added")]) == filename
    assert read_entry(value.encode()).challenge.id == challenge
    download = contest.out / f"season-0001/witnesses/{challenge}.json"
    assert json.loads(value) == json.loads(download.read_bytes())


def test_an_example_only_says_what_enter_would_do(page, tmp_path):
    league = League(VENUE._replace(example=True)).open(window=[1])
    page.goto((build(league, tmp_path) / "season-0001/challenge-0001.html").as_uri())
    page.get_by_label("Your GitHub login").fill("example_new")
    page.get_by_role("button", name="Enter").click()
    expect(page.locator("form")).to_contain_text("editor on season/entries/example_new-1.json")


# The least contrast, as WCAG 2 defines it, between a text colour and a ground.
CONTRAST = """() => {
  const theme = getComputedStyle(document.documentElement);
  const light = (name) => theme.getPropertyValue(name).match(/\\w\\w/g)
    .map((it) => parseInt(it, 16) / 255)
    .map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4))
    .reduce((sum, it, n) => sum + it * [0.2126, 0.7152, 0.0722][n], 0.05);
  const inks = ["--ink", "--soft", "--accent", "--cool", "--good", "--bad"].map(light);
  const grounds = ["--paper", "--card", "--sunk"].map(light);
  return Math.min(...inks.flatMap((a) => grounds.map((b) => Math.max(a / b, b / a))));
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_fit_a_small_phone_and_text_stands_out(browser, contest, scheme):
    phone = {"viewport": {"width": 320, "height": 640}, "color_scheme": scheme}
    with watched_page(browser, contest.url, **phone) as page:
        for path in PAGES:
            page.goto(contest.url + path)
            page.wait_for_selector(".board, .entry, .map")
            assert page.evaluate("document.documentElement.scrollWidth") == 320, path
        assert page.evaluate(CONTRAST) >= 4.5
