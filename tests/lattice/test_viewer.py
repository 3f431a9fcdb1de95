import json

from playwright.sync_api import expect

from evaluator.publish.site.replays import standalone_page
from evaluator.track import find_track
from evaluator.tracks.lattice import judge
from evaluator.tracks.lattice.state import snapshot
from tests.lattice.modules import saying
from tests.support.browser import watched_page


def test_a_wrong_answer_plays_up_to_the_entity_that_is_wrong(browser, tmp_path):
    track = find_track("lattice")
    case = track.draw(track.challenges[0], 5)
    state = judge.solve(case.order.generate())
    last = state[-1]["entities"]
    on_belts = sum(len(lane) for it in last for lane in it.get("belt", {}).values())
    in_hands = sum("held" in it.get("inserter", {}) for it in last)
    next(it for it in last if "source" in it)["source"]["emit_phase"] += 1
    state[-1] = snapshot(2000, last)
    run = track.run(case, track.wrap(saying(json.dumps(state).encode())), receipt=True)
    receipt = json.loads(run.receipt.seal(track.name).document)
    (tmp_path / "replay.html").write_bytes(standalone_page(track, receipt, 0))

    with watched_page(browser, tmp_path.as_uri()) as page:
        page.goto((tmp_path / "replay.html").as_uri())
        expect(page.locator("#verdict")).to_contain_text("first wrong entity is the source")
        expect(page.locator("#step")).to_have_text("Tick 500")
        expect(page.locator(".culprit")).to_have_count(0)
        page.keyboard.press("f")
        expect(page.locator("#step")).to_have_text("Tick 2,000")
        expect(page.locator(".culprit")).to_have_count(1)
        expect(page.locator(".panel")).to_contain_text("not matched")
        expect(page.locator(".map > g:last-child .item")).to_have_count(on_belts + in_hands)
