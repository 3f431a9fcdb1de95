"""Runs a submission on cases, and writes the result documents."""

from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BeforeValidator, Field

from evaluator.contest.challenge import GENERATOR, Cases
from evaluator.contest.manifest import Manifest
from evaluator.contest.submission import Agent, Submission
from evaluator.documents import U32, U64, Record, bare_name, canonical, is_absent, sha256
from evaluator.track import AnyTrack, Challenge, Run, SealedReceipt

ReceiptType = TypeVar("ReceiptType")

SEASON_RESULT_SCHEMA = "platonik-season-result-v1"


class CaseResult(Record):
    id: str
    experiment_hash: str
    receipt_hash: str
    passed: bool
    status: Annotated[str, BeforeValidator(bare_name)]
    work: U64


class ChallengeResult(Record, Generic[ReceiptType]):
    schema_: str = Field(alias="schema")
    challenge: str
    index: U64
    generator: U32
    passed: bool
    cases_passed: U32
    cases_total: U32
    total_work: U64
    program_bytes: U64
    submission_hash: str
    cases: list[CaseResult]
    receipts: list[ReceiptType]
    agent: Agent | None = Field(default=None, exclude_if=is_absent)


class SeasonResult(Record, Generic[ReceiptType]):
    schema_: str = Field(alias="schema")
    season: str
    commitment: str
    entrant: str
    entry: U32
    result: ChallengeResult[ReceiptType]


@dataclass(frozen=True)
class Score:
    """A result whose receipts are kept as the bytes they were written in, beside its `head`."""

    head: ChallengeResult[Any]
    runs: list[Run]
    receipts: list[SealedReceipt]

    def challenge_result(self) -> bytes:
        """The canonical ChallengeResult."""
        return self._with_receipts(self.head)

    def season_result(self, manifest: Manifest, entrant: str, entry: int) -> bytes:
        """The canonical SeasonResult."""
        head: SeasonResult[Any] = SeasonResult(
            schema=SEASON_RESULT_SCHEMA,
            season=manifest.id,
            commitment=manifest.commitment,
            entrant=entrant,
            entry=entry,
            result=self.head,
        )
        return self._with_receipts(head)

    def _with_receipts(self, head: Record) -> bytes:
        # Quotes inside strings are escaped, so only the field itself can match.
        before, _, after = canonical(head).partition(b'"receipts":[]')
        receipts = b",".join(receipt.document for receipt in self.receipts)
        return b'%b"receipts":[%b]%b' % (before, receipts, after)


def result_schema(track: AnyTrack) -> str:
    return f"{track.name}-challenge-result-v1"


def score(
    track: AnyTrack, challenge: Challenge, submission: Submission[Any], cases: Cases
) -> Score:
    """Run a submission, whose programs have no faults, on every case."""
    runs = [track.run(found.case, submission.programs, receipt=True) for found in cases]
    return score_of(track, challenge, submission, runs)


def score_of(
    track: AnyTrack, challenge: Challenge, submission: Submission[Any], runs: list[Run]
) -> Score:
    """The score of runs that have their receipts."""
    receipts = [run.receipt.seal(track.name) for run in runs if run.receipt]
    rows = [
        CaseResult(
            id=f"eval-{number}",
            experiment_hash=receipt.experiment_hash,
            receipt_hash=receipt.result_hash,
            passed=run.passed,
            status=run.status,
            work=run.work,
        )
        for number, (run, receipt) in enumerate(zip(runs, receipts, strict=True), 1)
    ]
    programs = canonical(submission.programs)
    head: ChallengeResult[Any] = ChallengeResult(
        schema=result_schema(track),
        challenge=challenge.id,
        index=challenge.index,
        generator=GENERATOR,
        passed=all(run.passed for run in runs),
        cases_passed=sum(run.passed for run in runs),
        cases_total=len(runs),
        total_work=sum(run.work for run in runs),
        program_bytes=len(programs),
        submission_hash=sha256(programs),
        cases=rows,
        receipts=[],
        agent=submission.agent,
    )
    return Score(head, runs, receipts)
