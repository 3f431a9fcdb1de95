"""The Receipt document, for reading receipts and for their schema. `frames` writes them."""

from typing import Annotated

from pydantic import Field

from evaluator.documents import U8, U16, U32, U64, Record
from evaluator.tracks.habitat.experiment import (
    Edge,
    Endpoint,
    EventBody,
    Experiment,
    Four,
    LaterList,
    LaterValue,
    Point,
    Spark,
    Status,
)
from evaluator.tracks.habitat.program import Action, Heading

LaterCounter = Annotated[int, Field(ge=0, le=0, exclude=True)]


class Costs(Record):
    loading: U64
    scheduling: U64
    conditions: U64
    sensors: U64
    memory_reads: U64
    memory_writes: U64
    actions: U64
    messages: U64
    transfers: U64
    checking: U64
    draining: U64
    copying: LaterCounter = 0
    construction: LaterCounter = 0


class Outcome(Record):
    all_beacons_positive: bool
    quotas_met: bool
    conserved: bool
    passed: bool


class Signal(Record):
    id: U64
    link: U16
    from_: Endpoint = Field(alias="from")
    to_cell: U16
    to_port: U8
    bit: bool
    sent_tick: U32
    deliver_tick: U32
    receipt_spark: U32 | None = None


class SignalEvent(Record):
    signal: Signal
    outcome: str


class CellState(Record):
    id: U16
    position: Point
    heading: Heading
    memory: Four[U8]
    evidence: Four[U32 | None]
    cargo: Spark | None = None
    inbox: Four[Signal | None]
    material: LaterValue = None
    part: LaterValue = None
    frame: LaterValue = None


class Stock(Record):
    id: U16
    sparks: list[Spark]


class BeaconState(Record):
    id: U16
    charge: U32
    delivered: U32
    drained: U32
    exhausted: bool


class Switch(Record):
    id: U16
    enabled: bool


class Delivery(Record):
    tick: U32
    spark: Spark
    beacon: U16


class State(Record):
    tick: U32
    cells: list[CellState]
    sources: list[Stock]
    depots: list[Stock]
    beacons: list[BeaconState]
    valves: list[Switch]
    links: list[Switch]
    pending: list[Signal]
    delivered: list[Delivery]
    next_signal: U64
    closed_edges: list[Edge] = Field(default_factory=list, exclude_if=lambda edges: not edges)
    construction: LaterValue = None
    facilities: LaterList = Field(default_factory=list)


class Activation(Record):
    cell: U16
    rule: U64 | None = None
    action: Action
    success: bool
    error: str | None = None
    position_before: Point
    position_after: Point
    work_before: U64
    work_after: U64


class Frame(Record):
    tick: U32
    complete: bool
    events: list[EventBody]
    signals: list[SignalEvent]
    activations: list[Activation]
    state: State
    costs: Costs


class RunResult(Record):
    protocol: str
    status: Status
    ticks_completed: U32
    initial_sparks: U32
    costs: Costs
    outcome: Outcome
    frames: list[Frame]
    final_state: State


class Receipt(Record):
    schema_: str = Field(alias="schema")
    protocol: str
    experiment_hash: str
    result_hash: str
    experiment: Experiment
    result: RunResult
