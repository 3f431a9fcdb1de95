"""The two files that scoring an entry leaves, and their making again from the first of them."""

from dataclasses import dataclass
from datetime import datetime

from evaluator.contest import paths
from evaluator.contest.admission import Candidate, candidate_of
from evaluator.contest.challenge import training_cases, withheld_cases
from evaluator.contest.manifest import Manifest
from evaluator.contest.records import TEXT_LIMIT, CaseScore, Scored
from evaluator.contest.scoring import Score, score
from evaluator.contest.season import entry_name
from evaluator.documents import load, pretty, sha256
from evaluator.errors import inert
from evaluator.track import AnyTrack, Run


@dataclass(frozen=True)
class Evidence:
    season: str
    entrant: str
    number: int
    root: int
    entry_file: bytes
    result_file: bytes
    score: Score
    cases: list[CaseScore]

    @property
    def name(self) -> str:
        return entry_name(self.entrant, self.number)

    def files(self) -> dict[str, bytes]:
        return {
            paths.entry(self.season, self.name): self.entry_file,
            paths.result(self.season, self.name): self.result_file,
        }

    def record(
        self,
        account: int,
        pull: int,
        head: str,
        submitted: datetime,
        run: int,
        approver: str | None,
    ) -> Scored:
        result = self.score.head
        return Scored(
            entrant=self.entrant,
            account=account,
            entry=self.number,
            challenge=result.index,
            submission_hash=result.submission_hash,
            program_bytes=result.program_bytes,
            tokens=result.agent.tokens if result.agent else None,
            cases=self.cases,
            root=f"{self.root:016x}",
            entry_hash=sha256(self.entry_file),
            result_hash=sha256(self.result_file),
            pull=pull,
            head=head,
            submitted=submitted,
            run=run,
            approver=approver,
        )


def make_evidence(
    manifest: Manifest, candidate: Candidate, entrant: str, number: int, root: int
) -> Evidence:
    """Score a candidate as `entrant`'s entry `number`, on the cases of `root`."""
    track, challenge = candidate.track, candidate.challenge
    submission = candidate.submission.bound_to(entrant)
    cases = withheld_cases(track, challenge, root)
    scored = score(track, challenge, submission, cases)
    rows = [case_score(run, found.par) for run, found in zip(scored.runs, cases, strict=True)]
    result = scored.season_result(manifest, entrant, number) + b"\n"
    return Evidence(manifest.id, entrant, number, root, pretty(submission), result, scored, rows)


def stored_candidate(track: AnyTrack, entry_file: bytes) -> Candidate:
    """An entry as it was scored. Indented, it may be larger than the file that was sent."""
    return candidate_of(track, load(entry_file))


def training_scores(candidate: Candidate) -> list[CaseScore]:
    """How it does on the public training cases, which count for nothing."""
    track, programs = candidate.track, candidate.submission.programs
    cases = training_cases(track, candidate.challenge)
    return [case_score(track.run(found.case, programs), found.par) for found in cases]


def case_score(run: Run, par: int) -> CaseScore:
    why = inert(run.failure.detail, TEXT_LIMIT) if run.failure else None
    return CaseScore(passed=run.passed, work=run.work, par=par, why=why)
