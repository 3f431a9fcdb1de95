"""Seasons on paper: ledgers whose scores are made up, so that nothing has to be run."""

from evaluator.contest.records import CaseScore, Scored
from evaluator.documents import digest
from tests.support.league import League, account_of

PAR = 100


class Paper(League):
    def record(self, login, challenge=1, works=(PAR,) * 4, programs=None, **changes):
        """A negative work is that of a failed case. Each entry has new programs by default."""
        account = changes.pop("account", account_of(login))
        self.pulls += 1
        fields = {
            "entrant": self.season.entrant_of(account, login),
            "account": account,
            "entry": len(self.season.entries_of(account)) + 1,
            "challenge": challenge,
            "submission_hash": digest(programs or self.pulls),
            "program_bytes": 1,
            "tokens": None,
            "cases": [CaseScore(passed=it > 0, work=abs(it), par=PAR, why=None) for it in works],
            "root": "0" * 16,
            "entry_hash": digest("entry"),
            "result_hash": digest("result"),
            "pull": self.pulls,
            "head": "0" * 40,
            "submitted": self.time,
            "run": 1,
            "approver": None,
        }
        return Scored(**fields | changes)

    def add(self, *arguments, **options):
        self.append(self.record(*arguments, **options))
        return self
