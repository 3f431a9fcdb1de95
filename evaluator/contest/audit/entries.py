"""Steps 4, 5 and 6 for each entry: its evidence is made again, and must come out the same."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from evaluator.contest.audit.files import MISSING
from evaluator.contest.audit.ledgers import Ledger, place_of
from evaluator.contest.audit.steps import SHORT_OF_TIME, TRACK_CHANGED, Notes, Step
from evaluator.contest.blame import blaming_tracks
from evaluator.contest.evidence import Evidence, make_evidence, stored_candidate
from evaluator.contest.manifest import Manifest, new_manifest
from evaluator.contest.records import Scored
from evaluator.contest.season import Entry
from evaluator.contest.snapshot import Snapshot
from evaluator.contest.submission import SCHEMA_SUFFIX
from evaluator.documents import load_result, sha256
from evaluator.errors import EvaluatorError
from evaluator.parallel import Progress, cores, spread
from evaluator.track import find_track

Entries = Sequence[tuple[Ledger, Entry]]

# Bundles save trips to a worker or a server; enough of them keep the cores evenly busy.
_LARGEST_BUNDLE = 8
_BUNDLES_PER_CORE = 8


class _Dossier(NamedTuple):
    """All that a worker needs. There is no `track` if it is not installed."""

    entry: Entry
    manifest: Manifest
    track: str | None
    entry_file: bytes | None
    result_hash: str | None
    result_file: bytes | None


@dataclass(frozen=True)
class _Bundles(Sequence[list[_Dossier]]):
    """Reads files only as workers are ready for them, so that few are in memory at once."""

    entries: Entries
    snapshot: Snapshot
    size: int
    with_results: bool

    def __len__(self) -> int:
        return math.ceil(len(self.entries) / self.size)

    def __getitem__(self, position: int) -> list[_Dossier]:  # type: ignore[override]
        start = range(0, len(self.entries), self.size)[position]
        entries = self.entries[start : start + self.size]
        wanted = [path for _, it in entries for path in (it.entry_path, it.result_path)]
        files = self.snapshot.read(wanted)
        return [self._dossier(ledger, entry, files) for ledger, entry in entries]

    def _dossier(self, ledger: Ledger, entry: Entry, files: dict[str, bytes]) -> _Dossier:
        assert ledger.season is not None
        result = files.get(entry.result_path)
        return _Dossier(
            entry,
            # A result holds only the season's id and commitment, so damaged terms do no harm.
            new_manifest(ledger.id, ledger.season.opened.commitment, [], 1),
            ledger.track.name if ledger.track else None,
            files.get(entry.entry_path),
            _hash(result),
            result if self.with_results else None,
        )


def check_entries(
    entries: Entries, snapshot: Snapshot, workers: int | None, progress: Progress, notes: Notes
) -> None:
    size = max(1, min(_LARGEST_BUNDLE, len(entries) // (_BUNDLES_PER_CORE * (workers or cores()))))
    # Results are costly to send to a worker, and needed only to say what is wrong with them.
    bundles = _Bundles(entries, snapshot, size, with_results=False)
    answers = chain.from_iterable(spread(_examine_all, bundles, workers, progress))
    suspects = []
    for entry, found in zip(entries, answers, strict=True):
        if any(note.kind == "finding" and note.step != Step.FILES for note in found):
            suspects.append(entry)
        else:
            notes += found
    for [found] in spread(
        _examine_all, _Bundles(suspects, snapshot, 1, with_results=True), workers
    ):
        notes += found


def _examine_all(bundle: list[_Dossier]) -> list[Notes]:
    return [_examine(dossier) for dossier in bundle]


def _examine(dossier: _Dossier) -> Notes:
    entry, entry_file, notes = dossier.entry, dossier.entry_file, Notes()
    is_entry = _is_recorded(entry.entry_path, _hash(entry_file), entry.scored.entry_hash, notes)
    is_result = _is_recorded(
        entry.result_path, dossier.result_hash, entry.scored.result_hash, notes
    )
    if entry_file is None or not is_entry:
        for step in (Step.CASES, Step.REPLAY):
            notes.gap(step, entry.result_path, "The entry that it was made from is not at hand.")
    elif dossier.track and (remade := _remake(dossier, dossier.track, entry_file, notes)):
        differences = Notes()
        _compare(entry, dossier.result_file if is_result else None, remade, differences)
        if differences and not all(run.repeatable for run in remade.score.runs):
            notes.obstacle(Step.REPLAY, entry.result_path, SHORT_OF_TIME)
        else:
            notes += differences
    elif dossier.track:
        notes.gap(Step.CASES, entry.result_path, "It could not be scored again.")
    _note_consequences(dossier, notes)
    return notes


def _note_consequences(dossier: _Dossier, notes: Notes) -> None:
    """What a failure in step 5 or 6 leaves open."""
    failed = {note.step for note in notes if note.kind == "finding"} - {Step.FILES}
    if failed == {Step.CASES}:
        message = "Its runs were not compared, as its cases differ."
        notes.gap(Step.REPLAY, dossier.entry.result_path, message)
    if failed:
        notes.gap(Step.REPLAY, dossier.manifest.id, TRACK_CHANGED)


def _hash(data: bytes | None) -> str | None:
    return None if data is None else sha256(data)


def _is_recorded(path: str, found: str | None, recorded: str, notes: Notes) -> bool:
    if found != recorded:
        notes.finding(Step.FILES, path, "Its hash is not the ledger's." if found else MISSING)
    return found == recorded


def _remake(dossier: _Dossier, track: str, entry_file: bytes, notes: Notes) -> Evidence | None:
    entry, scored = dossier.entry, dossier.entry.scored
    try:
        with blaming_tracks():
            candidate = stored_candidate(find_track(track), entry_file)
    except EvaluatorError as error:
        note = notes.obstacle if error.code == "broken_track" else notes.finding
        note(Step.REPLAY, entry.entry_path, _in_brief(error))
        return None
    sent = candidate.challenge.index, candidate.submission_hash
    if sent != (scored.challenge, scored.submission_hash):
        problem = "Its challenge or its programs are not those in the ledger."
    elif candidate.submission.schema_ != track + SCHEMA_SUFFIX:
        problem = "Its schema is not that of the season's track."
    elif scored.entry >= 2**32:
        problem = "No result can hold its number."
    else:
        try:
            root = int(scored.root, 16)
            with blaming_tracks():
                return make_evidence(
                    dossier.manifest, candidate, scored.entrant, scored.entry, root
                )
        except EvaluatorError as error:
            notes.obstacle(Step.REPLAY, entry.result_path, _in_brief(error))
            return None
    notes.finding(Step.REPLAY, entry.entry_path, problem)
    return None


def _in_brief(error: EvaluatorError) -> str:
    return " ".join([error.message, *error.fault_lines()[:1]])


def _compare(entry: Entry, result_file: bytes | None, remade: Evidence, notes: Notes) -> None:
    scored, line = entry.scored, place_of(entry)
    if result_file is not None and result_file != remade.result_file:
        _explain(entry, result_file, remade, notes)
    ours = remade.record(
        scored.account, scored.pull, scored.head, scored.submitted, scored.run, scored.approver
    )
    if (pars := _pars(ours)) != _pars(scored):
        notes.finding(Step.CASES, line, f"The cases of its root have the pars {pars}.")
    if sha256(remade.entry_file) != scored.entry_hash:
        notes.finding(Step.REPLAY, entry.entry_path, "It is not written as scoring writes it.")
    if not notes and (field := _difference(_facts(scored), _facts(ours))):
        notes.finding(Step.REPLAY, line, f"A replay of {entry.name} gives another {field[1:]}.")


def _explain(entry: Entry, result_file: bytes, remade: Evidence, notes: Notes) -> None:
    """Only a result that is known to be wrong is ever parsed."""
    path, ours = entry.result_path, load_result(remade.result_file)
    try:
        theirs = load_result(result_file)
    except EvaluatorError as error:
        notes.finding(Step.REPLAY, path, " ".join([error.message, *error.fault_lines()]))
        return
    cases = _experiments(theirs)
    if cases is not None and cases != _experiments(ours):
        notes.finding(Step.CASES, path, f"Its cases are not those of root {entry.scored.root}.")
    elif field := _difference(theirs, ours):
        notes.finding(Step.REPLAY, path, f"A replay gives another {field[1:]}.")
    else:
        notes.finding(Step.REPLAY, path, "It is not the canonical JSON that a replay gives.")


def _pars(scored: Scored) -> list[int]:
    return [case.par for case in scored.cases]


def _facts(scored: Scored) -> dict[str, Any]:
    """A record without the reasons for failures, whose wording may change between releases."""
    return scored.model_dump(exclude={"cases": {"__all__": {"why"}}})


def _experiments(result: Any) -> list[Any] | None:
    try:
        return [receipt["experiment"] for receipt in result["result"]["receipts"]]
    except (KeyError, TypeError):
        return None


def _difference(theirs: Any, ours: Any) -> str:
    """The path of the first value that differs, such as `.cases[2].work`; empty if none does."""
    parts: list[tuple[str, Any, Any]] = []
    if isinstance(ours, dict) and isinstance(theirs, dict):
        parts = [(f".{key}", theirs.get(key), ours.get(key)) for key in ours | theirs]
    elif isinstance(ours, list) and isinstance(theirs, list):
        parts = [(f"[{n}]", *pair) for n, pair in enumerate(zip(theirs, ours, strict=False))]
    return next((step + _difference(one, other) for step, one, other in parts if one != other), "")
