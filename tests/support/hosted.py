"""A contest on the stand-in, whose jobs run as real processes."""

from collections import Counter
from contextlib import contextmanager

from evaluator.contest import paths
from evaluator.contest.contest import Contest
from evaluator.contest.submission import new_submission
from evaluator.documents import pretty
from evaluator.hosting.names import (
    ADMIN_WORKFLOW,
    ENTRY_WORKFLOW,
    ENVIRONMENT,
    REFUSED_LABEL,
    SCORED_LABEL,
    SECRET,
)
from evaluator.hosting.store import GitStore
from evaluator.publish.verdict import read_verdict
from evaluator.rehearsal.runner import Runner
from evaluator.rehearsal.season import clone, contest_repository, take_step
from evaluator.rehearsal.standin.model import Label
from evaluator.track import DEFAULT_TRACK, find_track
from tests.support import league
from tests.support.contract import check_contract
from tests.support.forked import Forked


def entry_file(challenge=1, example=None, track=DEFAULT_TRACK, agent=None):
    """The witness's submission, or that of another of the track's examples."""
    track = find_track(track)
    listed = track.challenge(challenge)
    programs = track.examples(listed)[example] if example else track.witness(listed)
    return pretty(new_submission(track, listed, programs, agent))


class Hosted:
    """Set up directly, with `league.SECRET` as its secret, since processes are slow."""

    def __init__(self, github, directory):
        self.github = github
        self.directory = directory
        self.runner = Runner(github, directory / "scratch", directory / "logs")
        self.runner.launch = Forked()
        self._numbers = Counter()

    def set_up(self):
        self.github.allow_pull_request_target()
        self.github.environment(ENVIRONMENT).secrets[SECRET] = league.SECRET.hex()
        for name in (SCORED_LABEL, REFUSED_LABEL):
            self.github.labels[name] = Label(self.github.new_id(), name)
        return self

    def league(self):
        """An in-memory contest for this repository. `commit` puts it on the default branch."""
        venue = league.VENUE._replace(
            repository=self.github.repository, repository_id=self.github.repository_id
        )
        return league.League(venue)

    def commit(self, built):
        self.github.commit(built.all_files(), "Start from a prepared season")
        return built

    def open(self, **terms):
        """Open a season without a process. The arguments are `League.open`'s."""
        return self.commit(self.league().open(**terms))

    def step(self, *arguments):
        """Type `platonik host …` and approve its run. Returns the last process to finish."""
        return take_step(self.runner, [str(it) for it in arguments])[-1]

    def admin(self, command, arguments=""):
        """Dispatch a step from the browser, and approve it."""
        run = self.github.dispatch(ADMIN_WORKFLOW, {"command": command, "arguments": arguments})
        return self.runner.admin(run)[-1]

    def propose(self, login, data=None, **options):
        """Open a pull request with one well-named entry. Nothing runs yet."""
        self._numbers[login.lower()] += 1
        path = paths.proposed_entry(login, self._numbers[login.lower()])
        return self.github.open_pull(
            login, {path: entry_file() if data is None else data}, **options
        )

    def run_of(self, pull):
        return self.github.runs_of(pull)[-1]

    def play(self, pull):
        """Screen its latest run, and approve and score it if it gets a ticket."""
        return self.runner.entry(self.run_of(pull))

    def enter(self, login, data=None, **options):
        pull = self.propose(login, data, **options)
        for job in self.play(pull):
            assert job.status == 0, job.log
        return pull

    def batch(self):
        return self.runner.entry(self.github.dispatch(ENTRY_WORKFLOW))

    def verdicts(self, pull):
        ours = (it.body for it in pull.comments if it.author is self.github.bot)
        return [verdict for verdict in map(read_verdict, ours) if verdict]

    def tip(self):
        """The default branch as a Snapshot, read behind the stand-in's back."""
        self._numbers["/store"] += 1
        url, store = (
            self.github.git_dir.as_uri(),
            self.directory / f"store-{self._numbers['/store']}",
        )
        return GitStore(store, url, self.github.default_branch, "unused").fetch()

    def season(self, name=None):
        return Contest.load(self.tip()).season(name)

    def clone(self, name="clone"):
        return clone(self.github, self.directory / name)


@contextmanager
def hosted_contest(directory, set_up=True):
    """On leaving, every API request and answer is checked against GitHub's description."""
    directory.mkdir(parents=True, exist_ok=True)
    with contest_repository(directory) as github:
        hosted = Hosted(github, directory)
        yield hosted.set_up() if set_up else hosted
    check_contract(github.log)
