"""What a ledger can say. Stored ledgers must stay readable, so these shapes only ever grow."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from evaluator.documents import U64

LOGIN_PATTERN = "[A-Za-z0-9_-]{1,39}"
TEXT_LIMIT = 200

Count = Annotated[int, Field(ge=1)]
Hash = Annotated[str, Field(pattern="^sha256:[0-9a-f]{64}$")]
Key = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
GitId = Annotated[str, Field(pattern="^[0-9a-f]{40}$")]
Entrant = Annotated[str, Field(pattern=r"^github:[a-z0-9_-]{1,39}(\.[0-9]+)?$")]
Text = Annotated[str, Field(max_length=TEXT_LIMIT)]
Approval = Literal["each", "batch"]


class Stored(BaseModel):
    """Strict JSON that only the evaluator writes, so it is read without a Python call."""

    model_config = ConfigDict(
        strict=True, extra="forbid", frozen=True, serialize_by_alias=True, defer_build=True
    )


class Account(Stored):
    """An enrolled account. The id decides; the login is for people."""

    id: Count
    login: Annotated[str, Field(pattern=f"^{LOGIN_PATTERN}$")]


class Listed(Stored):
    """A challenge in a season's window."""

    index: Count
    family: str
    band: Count


class Terms(Stored):
    window: Annotated[list[Listed], Field(min_length=1)]
    allowance: Count
    deadline: AwareDatetime | None
    approval: Approval
    roster: list[Account] | None
    finals_size: Count
    versions: dict[str, str]


class Opened(Stored):
    kind: Literal["opened"] = "opened"
    repository: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+$")]
    repository_id: Count
    example: bool
    track: str
    nonce: Key
    public_key: Key
    commitment: Hash
    terms: Terms


class CaseScore(Stored):
    passed: bool
    work: U64
    par: Count
    why: Text | None


class Scored(Stored):
    kind: Literal["scored"] = "scored"
    entrant: Entrant
    account: Count
    entry: Count
    challenge: Count
    submission_hash: Hash
    program_bytes: U64
    tokens: U64 | None
    cases: Annotated[list[CaseScore], Field(min_length=1)]
    root: Annotated[str, Field(pattern="^[0-9a-f]{16}$")]
    entry_hash: Hash
    result_hash: Hash
    pull: Count
    head: GitId
    submitted: AwareDatetime
    run: Count
    approver: str | None


class Amended(Stored):
    """Looser terms. With an `account`, the deadline is that account's alone."""

    kind: Literal["amended"] = "amended"
    deadline: AwareDatetime | None = None
    account: Account | None = None
    allowance: Count | None = None
    enrolled: list[Account] = []


class Ruling(Stored):
    """An entry, or with no `entry` all of an entrant's, goes off the boards or back on."""

    kind: Literal["voided", "restored"]
    entrant: Entrant
    entry: Count | None
    reason: Text


class Sealed(Stored):
    kind: Literal["sealed"] = "sealed"
    abandoned: list[Count]


class Revealed(Stored):
    kind: Literal["revealed"] = "revealed"
    salt: Key


class Finalized(Stored):
    kind: Literal["finalized"] = "finalized"
    finals_hash: Hash


LedgerRecord = Opened | Scored | Amended | Ruling | Sealed | Revealed | Finalized
