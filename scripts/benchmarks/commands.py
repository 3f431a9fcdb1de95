"""The commands that take one small input, as whole processes."""

import json

from scripts.benchmarks.measure import Row, process
from tests.support.hosted import entry_file, hosted_contest
from tests.support.league import League

MANIFEST = "seasons/season-0001.json"
RESULTS = "season/results/season-0001"
RESULT = f"{RESULTS}/example_a-1.json"

OFFLINE = [
    "--help",
    "rules 61",
    "check entry.json",
    "practice entry.json",
    f"replay {RESULT}",
    f"replay {RESULT} --out replay.html",
    "schema submission",
    "run experiment.json",
    "verify receipt.json",
    "challenge challenge-0061",
    "challenge eval challenge-0061 entry.json",
    f"season admit {MANIFEST} {RESULTS} named.json",
    f"season eval {MANIFEST} named.json 1 --salt salt",
    f"season verify {MANIFEST} {RESULT}",
    f"season board {MANIFEST} {RESULTS}",
    "audit",
    "site --out site",
    "export --csv standings.csv",
    "init contest",
]
ONCE = ["track check platonik", "rehearse --out rehearsal"]
ONLINE = ["host setup", "host doctor", "host open", "status", "enter entry.json"]


def rows(scratch, options):
    _prepare(scratch)
    start = process("python", "-c", "from pydantic import BaseModel", repeat=5).wall
    yield Row("starting Python with pydantic, the unit below", f"{start:.2f} s")

    def row(command, *more, **how):
        used = process("platonik", *command.split(), *more, cwd=scratch, **how)
        name = " ".join(word for word in command.split() if "/" not in word)
        return Row(f"platonik {name}", f"{used.wall / start:.1f}x ({used})")

    yield from (row(command, repeat=3) for command in OFFLINE)
    yield from map(row, ONCE)
    with hosted_contest(scratch / "hosted", set_up=False) as hosted:
        github = hosted.github
        environment = {
            "GITHUB_API_URL": github.api_url,
            "GITHUB_SERVER_URL": github.server_url,
            "GH_TOKEN": github.user_token(),
            "XDG_CONFIG_HOME": str(scratch / "config"),
        }
        for command in ONLINE:
            if command == "status":
                hosted.open(window=[61])
            yield row(command, "--repo", github.repository, env=environment)


def _prepare(directory):
    league = League().open([61])
    league.enter("example_a", 61)
    league.write(directory)
    (directory / "entry.json").write_bytes(entry_file(61))
    named = json.loads(entry_file(61)) | {"agent": {"name": "example_b"}}
    (directory / "named.json").write_text(json.dumps(named))
    (directory / "salt").write_text(league.keys.salt.hex())
    receipt = json.loads((directory / RESULT).read_bytes())["result"]["receipts"][0]
    (directory / "receipt.json").write_text(json.dumps(receipt))
    (directory / "experiment.json").write_text(json.dumps(receipt["experiment"]))
