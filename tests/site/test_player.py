import json

import pytest
from playwright.sync_api import expect

from evaluator.documents import canonical
from evaluator.publish.links import replay_page
from evaluator.publish.site.replays import Budget
from evaluator.tracks.habitat.track import run_world
from tests.support.commands import platonik
from tests.support.league import VENUE
from tests.support.sites import SERVER, build

DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "dropped.json"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def entry_and_result(contest, position):
    entry = contest.league.season.entries[position]
    return entry, json.loads(contest.league.evidence[entry.result_path])


def choose(page, data, name="result.json"):
    page.set_input_files("#file", {"name": name, "mimeType": "application/json", "buffer": data})


@pytest.mark.parametrize("way", ["http", "file"])
def test_a_verdicts_link_opens_its_case_and_gives_the_ledgers_cause(page, contest, way):
    entry, _ = entry_and_result(contest, 2)
    root = contest.url if way == "http" else contest.out.as_uri() + "/"
    page.goto(root + replay_page(entry, 2))
    expect(page.get_by_role("tab", selected=True)).to_have_accessible_name("Case 2, failed")
    expect(page.locator("h1")).to_have_text("example_idle, entry 1")
    page.get_by_role("tab", selected=True).press("ArrowRight")
    expect(page.get_by_role("tab", name="Case 3")).to_be_focused()
    assert page.url == root + replay_page(entry, 3)
    cause = page.locator("#verdict").inner_text().split(": ")[1].removesuffix("Go to the failure")
    assert cause.strip() in entry.scored.cases[2].why
    with page.expect_download() as saved:
        page.get_by_role("link", name="save the result").click()
    assert saved.value.path().read_bytes() == contest.league.evidence[entry.result_path]


def test_keys_and_mouse_show_the_committed_frames(page, contest):
    entry, result = entry_and_result(contest, 1)
    frames = result["result"]["receipts"][0]["result"]["frames"]
    page.goto(contest.url + replay_page(entry, 1))
    expect(page.locator("#verdict")).to_contain_text(f"Par {entry.scored.cases[0].par:,}.")

    def shows(tick):
        frame, panel = frames[tick], page.locator(".panel")
        expect(page.locator("#step")).to_have_text(f"Tick {tick}")
        expect(panel).to_contain_text(f"Work so far{sum(frame['costs'].values()):,}")
        for beacon in frame["state"]["beacons"]:
            expect(panel).to_contain_text(f"Beacon {beacon['id']}charge {beacon['charge']} ")
        fired = [it["rule"] for it in frame["activations"] if it["cell"] == 2]
        marks = page.eval_on_selector_all(".rules li", "all => all.map((it) => it.ariaCurrent)")
        assert [n for n, mark in enumerate(marks) if mark == "true"] == fired

    last = len(frames) - 1
    for key, tick in [("ArrowLeft", 0), ("Shift+ArrowRight", 10), ("ArrowLeft", 9), ("End", last)]:
        page.keyboard.press(key)
        shows(tick)
    page.get_by_label("Step back").click()
    shows(last - 1)
    page.get_by_role("slider").click()
    middle = int(page.get_by_role("slider").input_value())
    assert abs(middle - last / 2) <= 1
    page.keyboard.press("ArrowRight")
    shows(middle + 1)
    signalling = next(it["tick"] for it in frames if it["state"]["pending"])
    page.get_by_role("slider").fill(str(signalling))
    expect(page.locator(".map .signal")).to_have_count(len(frames[signalling]["state"]["pending"]))
    expect(page.locator(".map .valve")).to_have_count(1)


def test_playing_stops_at_the_failure_and_then_at_the_end(page, contest):
    entry, result = entry_and_result(contest, 2)
    frames = result["result"]["receipts"][0]["result"]["frames"]
    death = next(it["tick"] for it in frames if it["state"]["beacons"][0]["exhausted"])
    page.clock.install()
    page.goto(contest.url + replay_page(entry, 1))
    expect(page.locator("#verdict")).to_contain_text(f"Failed at tick {death}: beacon 20 had 0")
    for tick in (death, frames[-1]["tick"]):
        page.keyboard.press("Space")
        page.clock.run_for(20_000)
        expect(page.locator("#step")).to_have_text(f"Tick {tick}")
        expect(page.locator("#play")).to_have_text("Play")
    page.keyboard.press("f")
    expect(page.locator("#step")).to_have_text(f"Tick {death}")
    expect(page.locator(".map .cross")).to_have_count(1)


def test_the_viewer_and_the_simulator_agree_on_every_kind_of_failure(page, contest):
    track = contest.league.track
    drawn = next(filter(None, (track.draw(track.challenge(1), seed) for seed in range(99))))
    page.goto(contest.url + "replay.html")
    causes = set()
    for change in [{}, {"fuel": 0}, {"fuel": 1500}, {"activation_fuel": 1}, {"ticks": 2}]:
        run = run_world(drawn._replace(events=(), **change), receipt=True)
        choose(page, run.receipt.seal(track.name).document)
        expect(page.locator("#verdict b")).to_have_text(f"Failed at tick {run.failure.tick}:")
        cause = page.locator("#verdict").evaluate("it => it.childNodes[1].textContent")
        assert cause in run.failure.detail
        causes.add(run.failure.cause)
    assert len(causes) == 4


def test_a_result_that_is_not_packed_is_linked_and_plays_from_a_file(page, contest, tmp_path):
    entry, result = entry_and_result(contest, 0)
    site = build(contest.league, tmp_path, budget=Budget(replays=1))
    page.goto(f"{site.as_uri()}/{replay_page(entry, 3)}")
    expect(page.get_by_role("link", name="download its result")).to_have_attribute(
        "href", f"{SERVER}/{VENUE.repository}/blob/main/{entry.result_path}"
    )
    page.evaluate(DROP, json.dumps(result))
    expect(page.get_by_role("tab", selected=True)).to_have_accessible_name("Case 3, passed")
    expect(page.locator("#origin")).to_contain_text("not verified")
    choose(page, json.dumps(result["result"]["receipts"][0]).encode("utf-16"))
    expect(page.get_by_role("tab")).to_have_count(0)
    expect(page.locator("#verdict")).to_have_text("Passed.")


def test_a_file_that_cannot_be_played_says_why_and_the_next_one_plays(page, contest):
    _, result = entry_and_result(contest, 0)
    receipt = result["result"]["receipts"][0]
    page.goto(contest.url + "replay.html")
    for data, message in [
        (b"{", "is not JSON"),
        (b"null", "is not a result or a receipt"),
        (canonical({**receipt, "result": {}}), "does not describe a run"),
        (canonical({**result["result"], "receipts": []}), "is not a result or a receipt"),
    ]:
        choose(page, data)
        expect(page.locator("#notice")).to_contain_text(message)
        expect(page.locator("#player")).to_be_hidden()
    choose(page, canonical(receipt))
    expect(page.locator("#step")).to_have_text("Tick 0")
    expect(page.locator("#notice")).to_be_hidden()


def test_a_track_without_a_viewer_gets_a_plain_one_that_rounds_nothing(page, contest):
    page.goto(contest.url + "replay.html")
    receipt = {"schema": "other-receipt-v1", "experiment": {"seed": 2**64 - 1}, "result": [7]}
    choose(page, canonical(receipt))
    expect(page.locator("#stage")).to_contain_text(str(2**64 - 1))
    expect(page.locator("#controls")).to_be_hidden()
    expect(page.locator("#verdict")).to_be_hidden()


def test_the_replay_commands_page_needs_no_other_file(page, contest, tmp_path):
    entry, _ = entry_and_result(contest, 3)
    out, requests = tmp_path / "new" / "replay.html", []
    done = platonik("replay", contest.repo / entry.result_path, "--case", 4, "--out", out)
    assert done.stdout == f"Open {out}\n"
    page.on("request", lambda it: requests.append(it.url))
    page.goto(out.as_uri())
    expect(page.get_by_role("tab", selected=True)).to_have_accessible_name("Case 4, failed")
    expect(page.locator("#stage")).to_have_css("display", "flex")
    page.get_by_role("button", name="Go to the failure").click()
    expect(page.locator(".panel")).to_contain_text("ran out")
    assert requests == [out.as_uri()]
