"""The habitat's simulator in band 4, against B: `json.dumps` and SHA-256 of the run's receipt."""

from evaluator.track import Dice, find_case, find_track
from scripts.benchmarks.measure import at_least, at_most, baseline, cpu_seconds, process
from tests.support.hosted import entry_file

WORLDS = 200
PRACTICE_WORLDS = 4000
# A challenge of each family, with the goals for finding a world and for practising on one.
FAMILIES = {28: (4.75, 5), 61: (0.5, 0.625)}


def rows(scratch, options):
    for index, goals in FAMILIES.items():
        yield from _family(scratch, options.seed, index, *goals)


def _family(scratch, seed, index, search_goal, practice_goal):
    track = find_track("platonik")
    challenge, root = track.challenge(index), Dice(seed).next()
    witness, cases, receipts = track.witness(challenge), [], []

    def search():
        cases.extend(find_case(track, challenge, root, n).case for n in range(WORLDS))

    def with_receipts():
        receipts.extend(
            track.run(it, witness, receipt=True).receipt.seal(track.name) for it in cases
        )

    def without_frames():
        for case in cases:
            track.run(case, witness)

    # Each is timed on its first pass over these worlds, so nothing is warmed for it.
    finding, plain, full = (
        cpu_seconds(it) / WORLDS for it in (search, without_frames, with_receipts)
    )
    unit, family = baseline([it.document for it in receipts]), challenge.family
    detail = f" (B = {unit * 1000:.2f} ms)"
    yield at_most(f"{family}: make a receipt, hashes included", full / unit, 1, " B", detail)
    yield at_most(f"{family}: a run without frames", plain / unit, 0.2, " B")
    yield at_most(f"{family}: find one witnessed world", finding / unit, search_goal, " B")
    (scratch / "entry.json").write_bytes(entry_file(index))
    practice = "practice", scratch / "entry.json", "--worlds", PRACTICE_WORLDS, "--seed", seed
    one, two = (process("platonik", *practice, "--workers", n, repeat=3) for n in (1, 2))
    each = two.cpu / PRACTICE_WORLDS / unit
    yield at_most(f"{family}: practice, CPU of all processes a world", each, practice_goal, " B")
    what = f"{family}: practice on {PRACTICE_WORLDS:,} worlds, two cores over one"
    yield at_least(what, one.wall / two.wall, 1.8, "x", f" ({two.wall:.2f} s)")
