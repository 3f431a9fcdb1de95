"""The stand-in as its holder sees it: started, stopped, and acted on as people would."""

import secrets
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Self

from evaluator.rehearsal.standin import events, shapes
from evaluator.rehearsal.standin.exchange import Action, Exchange, Interception, Match
from evaluator.rehearsal.standin.model import (
    Account,
    Comment,
    Json,
    Pull,
    Repository,
    Review,
    Run,
    Token,
)
from evaluator.rehearsal.standin.objects import Files
from evaluator.rehearsal.standin.server import Server
from evaluator.rehearsal.standin.state import State

Who = Account | str
ENVIRONMENT = "season-eval"


class StandIn(State):
    """GitHub with one public repository, served for the length of a `with` block.

    People are given as accounts or logins; where one is optional, the natural person acts. A
    method that causes an event returns its run, or None if GitHub would start none.
    """

    def __init__(
        self,
        directory: Path,
        repository: str = "example-org/example-contest",
        files: Files | None = None,
        default_branch: str = "main",
    ) -> None:
        self._server = Server()
        git_dir = directory.resolve() / "github.git"
        super().__init__(git_dir, repository, default_branch, self._server.url)
        self.commit(files or {"README.md": "A contest.\n"}, "Start the contest")

    def __enter__(self) -> Self:
        self._server.start(self)
        return self

    def __exit__(self, *_: object) -> None:
        self._server.stop()
        self.objects.close()
        if self._server.crashes:  # or a fault of the stand-in would pass for one of GitHub's 500s
            raise self._server.crashes[0]

    @property
    def clone_url(self) -> str:
        return f"{self.server_url}/{self.repository}.git"

    # Accounts

    def user_token(self, who: Who | None = None) -> str:
        return self._issue("ghp", Token(self.account(who or self.owner)))

    def job_token(self, permissions: Mapping[str, str]) -> str:
        """A GITHUB_TOKEN, given a job's `permissions` such as {"pull-requests": "write"}."""
        return self._issue("ghs", Token(self.bot, dict(permissions)))

    def _issue(self, prefix: str, token: Token) -> str:
        text = f"{prefix}_{secrets.token_hex(18)}"
        self.tokens[text] = token
        return text

    def rename(self, who: Who, login: str) -> Account:
        """The old login is then free: whoever is next named by it is another account."""
        with self.lock:
            account = self.account(who)
            if self.accounts.get(login.lower(), account) is not account:
                raise ValueError(f"the login {login} is taken")
            del self.accounts[account.login.lower()]
            account.login = login
            self.accounts[login.lower()] = account
            return account

    # Commits and pull requests

    def commit(
        self, files: Files, message: str = "Change files", *, branch: str | None = None
    ) -> str:
        """The owner commits to the default branch, or to another, which starts from it if new."""
        with self.lock:
            start = self.ref(self.base, f"refs/heads/{self.default_branch}")
            branch = branch or self.default_branch
            sha = self._commit(self.base, branch, start, files, message, self.owner)
            events.ref_moved(self, self.base, f"refs/heads/{branch}", self.owner)
            return sha

    def _commit(
        self,
        repo: Repository,
        branch: str,
        start: str | None,
        files: Files,
        message: str,
        by: Account,
        date: datetime | None = None,
    ) -> str:
        ref, signature = f"refs/heads/{branch}", self.signature(by)
        signature = signature._replace(time=date or signature.time)
        while True:
            old = self.ref(repo, ref)
            new = self.objects.commit_files(old or start, files, message, signature)
            if self.objects.move_ref(repo.stored(ref), old, new):
                return new
            if self.ref(repo, ref) == old:  # no push got in between, so trying again is no use
                raise ValueError(f"git refuses the branch {branch!r}")

    def open_pull(
        self,
        who: Who,
        files: Files,
        *,
        title: str = "My entry",
        body: str | None = None,
        branch: str | None = None,
        base: str | None = None,
        draft: bool = False,
    ) -> Pull:
        """Commit to a branch of the account's fork, and open a pull request from it.

        A new branch starts at the tip of `base`; one that exists keeps what it has.
        """
        with self.lock:
            author, base = self.account(who), base or self.default_branch
            fork, branch = self.fork(author), branch or f"patch-{len(self.pulls) + 1}"
            self._commit(fork, branch, self.tip(base), files, "Add an entry", author)
            events.ref_moved(self, fork, f"refs/heads/{branch}", author)
            return events.open_pull(
                self, author, fork, branch, base=base, title=title, body=body, draft=draft
            )

    def push(self, pull: Pull, files: Files, *, date: datetime | None = None) -> Run | None:
        """The author adds a commit, which claims to be from `date`, to the branch."""
        with self.lock:
            source, by = pull.source, pull.author
            self._commit(source, pull.branch, pull.head_sha, files, "Change it", by, date)
            return events.ref_moved(self, source, f"refs/heads/{pull.branch}", by)

    def mark_ready(self, pull: Pull) -> Run | None:
        with self.lock:
            pull.draft = False
            return events.announce(self, pull, "ready_for_review", pull.author)

    def close(self, pull: Pull, by: Who | None = None) -> None:
        with self.lock:
            events.close(self, pull, self.account(by or pull.author))

    def reopen(self, pull: Pull, by: Who | None = None) -> Run | None:
        with self.lock:
            return events.reopen(self, pull, self.account(by or pull.author))

    def delete_fork(self, who: Who) -> None:
        """Its pull requests close; their commits stay readable through the base repository."""
        with self.lock:
            fork = self.forks.pop(self.account(who))
            fork.deleted = True
            for pull in self.pulls.values():
                if pull.source is fork:
                    events.close(self, pull, fork.owner)

    def comment(self, pull: Pull, who: Who, body: str) -> Comment:
        with self.lock:
            return events.add_comment(self, pull, self.account(who), body)

    def pull_json(self, pull: Pull) -> Json:
        with self.lock:
            return shapes.pull(self, pull)

    def comments_json(self, pull: Pull) -> list[Json]:
        with self.lock:
            return [shapes.comment(self, comment) for comment in pull.comments]

    # Runs

    def allow_pull_request_target(self) -> None:
        """Add a policy that lets entries start runs, for those who skip the real set-up."""
        allowed = {"allowed_events": ["pull_request_target", "workflow_dispatch", "schedule"]}
        rule = {"type": "restrict_action_events", "parameters": allowed}
        policy = self.blank_rules("actions")
        self.policies[policy["id"]] = policy | {"name": "every workflow", "rules": [rule]}

    def dispatch(
        self, workflow: str, inputs: Mapping[str, object] | None = None, by: Who | None = None
    ) -> Run | None:
        with self.lock:
            return events.dispatch(self, workflow, inputs or {}, self.account(by or self.owner))

    def schedule(self, workflow: str, cron: str = "17 3 * * *") -> Run | None:
        with self.lock:
            return events.start_run(self, workflow, "schedule", self.owner, {"schedule": cron})

    def runs_of(self, pull: Pull) -> list[Run]:
        return [run for run in self.runs if run.pull is pull]

    def approve(self, run: Run, by: Who | None = None, environment: str = ENVIRONMENT) -> None:
        self._review(run, "approved", by, environment)
        run.status = "in_progress"

    def reject(self, run: Run, by: Who | None = None, environment: str = ENVIRONMENT) -> None:
        self._review(run, "rejected", by, environment)
        run.finish("failure")

    def _review(self, run: Run, verdict: str, by: Who | None, environment: str) -> None:
        with self.lock:
            reviewer = self.account(by or self.owner)
            run.reviews.append(Review(verdict, reviewer, self.environment(environment)))

    def rerun(self, run: Run) -> None:
        """Queue the run again, with the same id, payload and commit."""
        with self.lock:
            run.status, run.conclusion, run.attempt = "queued", None, run.attempt + 1
            if not self.behaviour.rerun_keeps_approvals:
                run.reviews.clear()

    def secrets_for(self, environment: str | None = None) -> dict[str, str]:
        """The secrets of a job that names this environment, or none."""
        with self.lock:
            own = self.environment(environment).secrets if environment else {}
            return self.repository_secrets | own

    # Watching and interfering

    def requests(self, kind: str = "api") -> list[Exchange]:
        return [exchange for exchange in self.log if exchange.kind == kind]

    def intercept(
        self,
        match: Match = "*",
        *,
        before: Action | None = None,
        after: Action | None = None,
        nth: int = 1,
        times: int | None = 1,
    ) -> Interception:
        """Act on `times` matching requests (None: on all), starting with the `nth` from now.

        An answer given `before` a request keeps it from taking effect. One given `after` takes
        the place of the true answer.
        """
        interception = Interception(match, before, after, nth, times)
        with self.lock:
            self.interceptions.append(interception)
        return interception
