"""Seasons built in memory by the contest's own code, for tests that need evidence but no GitHub."""

import zlib
from datetime import UTC, datetime, timedelta

from evaluator import __version__
from evaluator.contest import paths
from evaluator.contest.admission import Candidate
from evaluator.contest.contest import Contest, Venue
from evaluator.contest.evidence import make_evidence
from evaluator.contest.finals import finals_file
from evaluator.contest.ledger import Build, Stamp
from evaluator.contest.manifest import entry_root
from evaluator.contest.playoff import play
from evaluator.contest.records import Revealed, Ruling, Sealed
from evaluator.contest.submission import new_submission
from evaluator.contest.terms import new_terms
from evaluator.publish.standings_page import LAYOUT, standings_page
from evaluator.track import DEFAULT_TRACK, find_track

SECRET = bytes(range(32))
VENUE = Venue("example-org/example-contest", 1, example=False)


def account_of(login):
    return zlib.crc32(login.lower().encode()) + 1


class League:
    """A Snapshot of a repository. `season` is the season that was opened last."""

    def __init__(self, venue=VENUE):
        self.venue = venue
        self.contest = Contest({})
        self.evidence = {}
        self.time = datetime(2027, 1, 1, tzinfo=UTC)
        self.pulls = 0

    def stamp(self):
        self.time += timedelta(minutes=17)
        return Stamp(
            self.time, "example_organizer", Build(version=__version__, commit=None), LAYOUT
        )

    def open(self, window=(1, 33), track=DEFAULT_TRACK, finals_size=8, **terms):
        self.track = find_track(track)
        terms = new_terms(self.track, window, finals_size=finals_size, **terms)
        self.season = self.contest.open(self.venue, track, terms, self.stamp(), SECRET)
        self.keys = self.season.keys(SECRET)
        return self

    def score(self, login, challenge=1, programs=None, agent=None, account=None):
        """An entry's record and evidence. `programs` may name one of the track's examples."""
        account, listed = account or account_of(login), self.track.challenge(challenge)
        if isinstance(programs, str):
            programs = self.track.examples(listed)[programs]
        submission = new_submission(
            self.track, listed, programs or self.track.witness(listed), agent
        )
        entrant = self.season.entrant_of(account, login)
        number = self.season.next_entry(account)
        root = entry_root(self.keys.salt, entrant, challenge, number)
        candidate = Candidate(self.track, listed, submission)
        evidence = make_evidence(self.season.manifest(), candidate, entrant, number, root)
        self.pulls += 1
        head = f"{self.pulls:040x}"
        return evidence.record(
            account, self.pulls, head, self.time, 1, "example_organizer"
        ), evidence

    def enter(self, *arguments, **options):
        record, evidence = self.score(*arguments, **options)
        self.append(record)
        self.evidence |= evidence.files()
        return self.season.entries[-1]

    def append(self, record):
        self.contest.append(self.season, record, self.stamp(), self.keys)

    def rule(self, kind, login, entry=None, reason="a test"):
        self.append(Ruling(kind=kind, entrant=f"github:{login}", entry=entry, reason=reason))

    def reveal(self):
        self.append(Sealed(abandoned=[]))
        self.append(Revealed(salt=self.keys.salt.hex()))

    def finish(self):
        self.reveal()
        finals = finals_file(self.season, play(self.season, self, workers=1))
        self.contest.finalize(self.season, finals, self.stamp(), self.keys)

    def all_files(self):
        files = {**self.evidence, paths.STANDINGS_PAGE: standings_page(self.contest)}
        for season in self.contest.seasons.values():
            files |= self.contest.files_of(season)
        return files

    def read(self, wanted):
        files = self.all_files()
        return {path: files[path] for path in wanted if path in files}

    def files(self, *directories):
        prefixes = tuple(directory + "/" for directory in directories)
        return sorted(path for path in self.all_files() if path.startswith(prefixes))

    def write(self, directory):
        write_files(directory, self.all_files())
        return directory


def write_files(directory, files):
    for path, data in files.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_bytes(data)
