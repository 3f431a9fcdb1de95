"""Writes a contest's repository, or upgrades one. Evidence and the organizer's edits are kept."""

import re
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from evaluator.errors import EvaluatorError
from evaluator.scaffold.contest_files import ATTRIBUTES, managed_files
from evaluator.scaffold.own_track import declared_tracks, starter_files
from evaluator.scaffold.pin import Pin, installed_pin
from evaluator.scaffold.workflow_files import TRACK_REQUIREMENTS, WORKFLOWS, Installation

ENTRANT_REQUIREMENTS = ".github/requirements/entrant.txt"

_SOURCE = re.compile(r"""^ *EVALUATOR_SOURCE: *["']?([^\s"']+)""", re.MULTILINE)


@dataclass(frozen=True)
class Initialized:
    pin: Pin | None
    pin_kept: bool
    """Whether the pin is the repository's earlier one, for want of a new one."""
    tracks: list[str]
    new_track: bool
    created: list[str]
    updated: list[str]


def initialize(directory: Path, track: str | None = None, pin: Pin | None = None) -> Initialized:
    """Nothing is written until all that can be refused has been checked."""
    tracks, starter = declared_tracks(directory), {}
    if track is not None and track not in tracks:
        tracks, starter = [track], starter_files(directory, track)
    pin, pin_kept = (pin, False) if pin else _default_pin(directory)
    source, commit = (pin.source, pin.commit) if pin else ("", "")
    wanted = {
        **managed_files(Installation(source, commit, own_track=bool(tracks))),
        ENTRANT_REQUIREMENTS: _render("entrant.txt", source=source, tracks=tracks),
        ".gitattributes": _attributes(_read(directory / ".gitattributes") or b""),
        **_first_drafts(directory, tracks),
        **starter,
    }
    before = {path: _read(directory / path) for path in wanted}
    changed = [path for path in wanted if wanted[path] != before[path]]
    for path in changed:
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_bytes(wanted[path])
    created = sorted(path for path in changed if before[path] is None)
    updated = sorted(set(changed).difference(created))
    return Initialized(pin, pin_kept, tracks, bool(starter), created, updated)


def _default_pin(directory: Path) -> tuple[Pin | None, bool]:
    """The installed evaluator, unless that would put a working pin out of a runner's reach."""
    installed = installed_pin()
    if installed and not installed.is_local:
        return installed, False
    earlier = _earlier_pin(directory)
    if earlier and not (installed and earlier.is_local):
        return earlier, True
    return installed, False


def _earlier_pin(directory: Path) -> Pin | None:
    for path in sorted((directory / WORKFLOWS).glob("season-*.yml")):
        try:
            if found := _SOURCE.search(path.read_text("utf-8")):
                return Pin.parse(found[1])
        except (EvaluatorError, UnicodeError):
            message = f"{path} is not UTF-8 with a pin to a commit. Give one: --from URL@COMMIT."
            raise EvaluatorError("invalid_pin", message) from None
    return None


def _first_drafts(directory: Path, tracks: list[str]) -> dict[str, bytes]:
    """Files that are the organizer's to edit: written if absent, or if still as first written."""
    paths = ["README.md", "AGENTS.md", ".gitignore", *[TRACK_REQUIREMENTS] * bool(tracks)]
    return {
        path: _render(path, tracks=tracks)
        for path in paths
        if _read(directory / path) in (None, _render(path, tracks=[]))
    }


def _attributes(existing: bytes) -> bytes:
    """The organizer's lines and then ours, since in git the last line that matches wins."""
    if b"\0" in existing:
        raise EvaluatorError("invalid_input", "Git cannot read .gitattributes. Save it as UTF-8.")
    ours = ATTRIBUTES.splitlines()
    theirs = [line for line in existing.splitlines() if line not in ours]
    return b"".join(line + b"\n" for line in theirs) + ATTRIBUTES


def _render(path: str, **values: object) -> bytes:
    templates = Environment(
        loader=PackageLoader("evaluator.scaffold", "contest"),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    template = templates.get_template(f"{path.lstrip('.')}.jinja")
    return template.render(values, requirements=ENTRANT_REQUIREMENTS).encode()


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None
