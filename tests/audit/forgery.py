"""A contest's files, and what someone could do to them, with or without the key."""

import json
import subprocess
from functools import cache

from evaluator.contest import paths
from evaluator.contest.audit.files import Page
from evaluator.contest.audit.history import History
from evaluator.contest.audit.report import merge
from evaluator.contest.audit.run import Audit
from evaluator.contest.contest import Contest
from evaluator.contest.keys import SeasonKeys
from evaluator.contest.ledger import sign
from evaluator.documents import canonical, sha256
from evaluator.publish.standings_page import LAYOUT, standings_page
from tests.support.league import SECRET, League

SEASON = "season-0001"
LEDGER = paths.ledger(SEASON)
ENTRY = paths.entry(SEASON, "ada-1")
RESULT = paths.result(SEASON, "ada-1")


class Files(dict):
    """A Snapshot in memory."""

    def read(self, wanted):
        return {path: self[path] for path in wanted if path in self}

    def files(self, *directories):
        return sorted(path for path in self if path.startswith(tuple(f"{d}/" for d in directories)))

    def write(self, directory):
        for path, data in self.items():
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            (directory / path).write_bytes(data)
        return directory

    def lines(self):
        return [json.loads(text) for text in self[LEDGER].splitlines()]

    def resign(self, lines, secret=SECRET, derive=True):
        """Write these lines as a flawless chain, and the files that follow from it."""
        keys, texts = SeasonKeys.derive(secret, SEASON, lines[0]["record"]["nonce"]), []
        lines[0]["record"]["public_key"] = keys.public_key
        for number, line in enumerate(lines, 1):
            line.pop("signature", None)
            line |= {"number": number, "previous": sha256(texts[-1]) if texts else None}
            texts.append(sign(canonical(line), keys))
        self[LEDGER] = b"\n".join([*texts, b""])
        if derive:
            contest = Contest.load(self)
            self.update(contest.season(SEASON).derived_files())
            self[paths.STANDINGS_PAGE] = standings_page(contest)
        return self

    def rerecord(self, number, **changes):
        lines = self.lines()
        lines[number - 1]["record"] |= changes
        return self.resign(lines)

    def report(self, **given):
        audit = Audit(self, Page(LAYOUT, standings_page), lambda: History(gap="None."), **given)
        return merge([audit.run(workers=1)])


def played(**terms):
    """Lines 2 to 4 are ada-1, ada-2 and bob-1."""
    league = League().open(finals_size=3, **terms)
    league.enter("ada", 1)
    league.enter("ada", 33, "idle")
    league.enter("bob", 1, "compact")
    return league


@cache
def _stages():
    league = played()
    live = league.all_files()
    league.finish()
    return live, league.all_files()


def live():
    return Files(_stages()[0])


def finished():
    """The live season, then sealed (line 5), revealed (6) and finalized (7)."""
    return Files(_stages()[1])


def failed_steps(report):
    return sorted({note.step for note in report.findings})


def git(directory, *arguments):
    identity = "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
    command = ["git", "-C", directory, *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
