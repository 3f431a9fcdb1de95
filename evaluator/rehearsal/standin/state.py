"""All that one stand-in knows, and the rules on accounts, repositories and refs."""

import itertools
import re
import threading
from fnmatch import fnmatchcase
from pathlib import Path

from evaluator.rehearsal.standin.exchange import Exchange, Interception, RefusedError
from evaluator.rehearsal.standin.model import (
    Account,
    Behaviour,
    Clock,
    Comment,
    Environment,
    Json,
    Label,
    Pull,
    Quota,
    Repository,
    Run,
    Token,
)
from evaluator.rehearsal.standin.objects import Objects, Signature

WORKFLOWS = ".github/workflows"
RULE_VIOLATION = "Repository rule violations found"


class State:
    def __init__(self, git_dir: Path, repository: str, default_branch: str, url: str) -> None:
        self.server_url = url
        self.api_url = f"{url}/api/v3"
        self.git_dir = git_dir
        self.default_branch = default_branch
        self.objects = Objects(git_dir, default_branch)
        self.lock = threading.RLock()
        self.clock = Clock()
        self.behaviour = Behaviour()
        self._ids = itertools.count(1001)

        self.bot = Account(41898282, "github-actions[bot]", "Bot")
        self.accounts = {self.bot.login: self.bot}
        owner, name = repository.split("/")
        self.owner = self.account(owner, role="admin")
        self.base = Repository(self.new_id(), self.owner, name, default_branch, self.clock.stamp())
        self.forks: dict[Account, Repository] = {}
        self.tokens: dict[str, Token] = {}
        self.quota = Quota(1000, 1000)
        """The repository's hourly quota, which every job's token shares."""
        self._quotas = {self.bot: self.quota, None: Quota(60, 60)}

        self.pulls: dict[int, Pull] = {}
        self.comments: dict[int, Comment] = {}
        self.labels: dict[str, Label] = {}
        self.runs: list[Run] = []
        self.entry_workflow = "season-entry.yml"
        self.disabled_workflows: set[str] = set()
        self.environments: dict[str, Environment] = {}
        self.repository_secrets: dict[str, str] = {}
        self.policies: dict[int, Json] = {}
        self.rulesets: dict[int, Json] = {}
        self.pages: Json | None = None

        self.log: list[Exchange] = []
        self.interceptions: list[Interception] = []

    @property
    def repository(self) -> str:
        return self.base.full_name

    @property
    def repository_id(self) -> int:
        return self.base.id

    def new_id(self) -> int:
        return next(self._ids)

    def account(self, who: Account | str, *, role: str = "", type: str = "") -> Account:
        """The account with this login in any case, made if new. `name[bot]` makes a bot."""
        with self.lock:
            if isinstance(who, str):
                if who.lower() not in self.accounts:
                    kind = "Bot" if who.endswith("[bot]") else "User"
                    self.accounts[who.lower()] = Account(self.new_id(), who, kind)
                who = self.accounts[who.lower()]
            who.role, who.type = role or who.role, type or who.type
            return who

    def signature(self, account: Account) -> Signature:
        email = f"{account.id}+{account.login}@users.noreply.github.com"
        return Signature(account.login, email, self.clock.now())

    def quota_of(self, account: Account | None) -> Quota:
        """An account's quota for this hour, or with None that of requests without a token."""
        quota = self._quotas.setdefault(account, Quota(5000, 5000))
        now = int(self.clock.now().timestamp())
        if 0 < quota.reset <= now:
            quota.remaining = quota.limit
        if not now < quota.reset <= now + 3600:
            quota.reset = now + 3600
        return quota

    def environment(self, name: str) -> Environment:
        """Naming an environment creates it, unprotected and without secrets."""
        if name.lower() not in self.environments:
            self.environments[name.lower()] = Environment(self.new_id(), name, self.clock.stamp())
        return self.environments[name.lower()]

    def find_repository(self, owner: str, name: str) -> Repository:
        account = self.accounts.get(owner.lower())
        found = self.base if account is self.owner else account and self.forks.get(account)
        if not found or found.name.lower() != name.lower():
            raise RefusedError
        return found

    def fork(self, who: Account | str, name: str | None = None) -> Repository:
        """The account's fork, made if it has none. The owner gets the repository itself."""
        with self.lock:
            account, branch = self.account(who), self.default_branch
            if account is self.owner:
                return self.base
            if account not in self.forks:
                name, now = name or self.base.name, self.clock.stamp()
                fork = Repository(self.new_id(), account, name, branch, now, self.base)
                ref = fork.stored(f"refs/heads/{branch}")
                self.objects.move_ref(ref, None, self.tip())
                (self.git_dir / fork.stored("HEAD")).write_bytes(f"ref: {ref}\n".encode())
                self.forks[account] = fork
            return self.forks[account]

    def ref(self, repository: Repository, ref: str) -> str | None:
        found = self.objects.read(repository.stored(ref))
        return found.sha if found else None

    def tip(self, branch: str | None = None) -> str:
        return self.resolve(self.base, branch or self.default_branch)

    def resolve(self, repository: Repository, name: str) -> str:
        """The commit that a branch, tag or SHA names. Any fork's commit is known by its SHA."""
        names = [repository.stored(f"refs/{kind}{name}") for kind in ("heads/", "tags/", "")]
        if re.fullmatch("[0-9a-f]{7,40}", name):
            names.insert(0, name)
        elif name == "HEAD" or name.startswith("refs/"):
            names = [repository.stored(name)]
        for candidate in names:
            if found := self.objects.read(candidate, "commit"):
                return found.sha
        raise RefusedError

    def read_file(self, path: str, commit: str | None = None) -> bytes | None:
        """A file of the default branch, or of any commit."""
        return self.objects.read_file(commit or self.tip(), path)

    def blank_rules(self, target: str) -> Json:
        """A new policy or ruleset, still without a name; the two have one form."""
        origin = {"source_type": "Repository", "source": self.repository}
        return {
            "id": self.new_id(),
            "target": target,
            "enforcement": "active",
            "rules": [],
            **origin,
        }

    def branch_rules(self, branch: str) -> list[Json]:
        """The rules of each active ruleset that covers a branch of the base repository."""
        names = [f"refs/heads/{branch}", *["~DEFAULT_BRANCH"] * (branch == self.default_branch)]
        origin = {"ruleset_source_type": "Repository", "ruleset_source": self.repository}
        return [
            {**rule, **origin, "ruleset_id": ruleset["id"]}
            for ruleset in self.rulesets.values()
            if ruleset["enforcement"] == "active" and ruleset["target"] == "branch"
            if covers((ruleset.get("conditions") or {}).get("ref_name", {}), names)
            for rule in ruleset["rules"]
        ]

    def objection(
        self, token: Token, repository: Repository, ref: str, old: str | None, new: str | None
    ) -> str | None:
        """Why a token that may write here still may not move this ref, by git or by the API."""
        if repository is not self.base or not ref.startswith("refs/heads/"):
            return None
        rules = {rule["type"] for rule in self.branch_rules(ref.removeprefix("refs/heads/"))}
        if not new:
            return RULE_VIOLATION if "deletion" in rules else None
        if rules & ({"update", "pull_request"} if old else {"creation"}):
            return RULE_VIOLATION
        if old and "non_fast_forward" in rules and not self.objects.descends(new, old):
            return RULE_VIOLATION
        find = self.objects.find
        if token.is_job and find(new, WORKFLOWS) != find(old or self.tip(), WORKFLOWS):
            return "refusing to allow a GitHub App to create or update a workflow"
        return None


def covers(condition: Json, names: list[str]) -> bool:
    """Whether a condition's `include` and `exclude` patterns select a thing with these names."""

    def listed(key: str) -> bool:
        patterns = ["*" if pattern == "~ALL" else pattern for pattern in condition.get(key, [])]
        return any(fnmatchcase(name, pattern) for pattern in patterns for name in names)

    return listed("include") and not listed("exclude")
