"""All the seasons of one repository, and the appending of signed records to them."""

import re
import secrets
from dataclasses import dataclass, field
from typing import NamedTuple

from evaluator.contest import paths
from evaluator.contest.challenge import CASES, parse_index
from evaluator.contest.finals import final_standings, finals_file, read_finals
from evaluator.contest.keys import SeasonKeys
from evaluator.contest.ledger import Stamp, read_line, write_line
from evaluator.contest.manifest import commitment, season_id
from evaluator.contest.records import Finalized, LedgerRecord, Opened, Ruling, Terms
from evaluator.contest.refusals import Refusal
from evaluator.contest.rules import check_next
from evaluator.contest.season import Entry, Season, fold
from evaluator.contest.snapshot import Snapshot
from evaluator.contest.standings import Standings, rank
from evaluator.documents import sha256
from evaluator.errors import EvaluatorError


class Venue(NamedTuple):
    """Where a season is held. An `example` was rehearsed, so it has no pull request history."""

    repository: str
    repository_id: int
    example: bool


@dataclass
class Contest:
    seasons: dict[str, Season]
    """By id, newest first."""
    finals: dict[str, bytes] = field(default_factory=dict)
    """The finals files, by season."""
    last_index: int = 0
    """The highest season number that any file bears."""

    @classmethod
    def load(cls, snapshot: Snapshot, earlier: "Contest | None" = None) -> "Contest":
        """Reads no result. The seasons of `earlier` are carried forward, so do not use it again."""
        listed = snapshot.files(paths.MANIFESTS, paths.LEDGERS)
        ids = sorted(season_ids(listed), reverse=True)
        files = snapshot.read([path(it) for it in ids for path in (paths.ledger, paths.finals)])
        known = earlier.seasons if earlier else {}
        return cls(
            {
                it: fold(it, files[paths.ledger(it)], known.get(it))
                for it in ids
                if paths.ledger(it) in files
            },
            {it: files[paths.finals(it)] for it in ids if paths.finals(it) in files},
            max((parse_index("season", it) or 0 for it in ids), default=0),
        )

    def season(self, name: str | None = None) -> Season:
        """The season of that id or number, or else the newest."""
        if not self.seasons:
            raise EvaluatorError("no_season", "There is no season here: season/ledger/ is empty.")
        if name is None:
            return next(iter(self.seasons.values()))
        wanted = season_id(int(name)) if re.fullmatch("[0-9]{1,4}", name) else name
        if wanted not in self.seasons:
            known = ", ".join(self.seasons)
            raise EvaluatorError("no_season", f'There is no season "{name}", only {known}.')
        return self.seasons[wanted]

    def open_seasons(self) -> list[Season]:
        return [season for season in self.seasons.values() if season.status == "open"]

    def open_season(self, track_name: str) -> Season:
        for season in self.open_seasons():
            if season.opened.track == track_name:
                return season
        raise Refusal("season_not_open", f"No season of the {track_name} track is open.")

    def hosted_by(self, repository_id: int) -> list[Season]:
        """A fork or a copy inherits seasons whose pull request numbers are not its own."""
        return [it for it in self.seasons.values() if it.opened.repository_id == repository_id]

    def entry_of_pull(self, repository_id: int, pull: int) -> Entry | None:
        found = (season.by_pull.get(pull) for season in self.hosted_by(repository_id))
        return next(filter(None, found), None)

    def standings(self, season: Season) -> Standings:
        """Final if the finals have been run, and otherwise provisional."""
        if season.finals_hash is None:
            return live_standings(season)
        return final_standings(season, read_finals(season, self.finals.get(season.id)))

    def open(self, venue: Venue, track: str, terms: Terms, stamp: Stamp, secret: bytes) -> Season:
        for other in self.open_seasons():
            if other.opened.track == track:
                message = f"{other.id} is still open, and a track has one open season at a time."
                raise EvaluatorError("not_allowed", message)
        name, nonce = season_id(self.last_index + 1), secrets.token_hex(32)
        keys = SeasonKeys.derive(secret, name, nonce)
        opened = Opened(
            **venue._asdict(),
            track=track,
            nonce=nonce,
            public_key=keys.public_key,
            commitment=commitment(name, keys.salt),
            terms=terms,
        )
        text = write_line(name, 1, None, opened, stamp, keys)
        season = Season(read_line(text), text)
        self.seasons = {season.id: season, **self.seasons}
        self.last_index += 1
        return season

    def append(self, season: Season, record: LedgerRecord, stamp: Stamp, keys: SeasonKeys) -> None:
        check_next(season, record)
        text = write_line(season.id, len(season.texts) + 1, season.texts[-1], record, stamp, keys)
        season.apply(read_line(text), text)
        if isinstance(record, Ruling) and season.finals_hash:
            # The finals ran every program, voided or not, so they are only ranked again.
            tallies = read_finals(season, self.finals.get(season.id))
            self.finalize(season, finals_file(season, tallies), stamp, keys)

    def finalize(self, season: Season, finals: bytes, stamp: Stamp, keys: SeasonKeys) -> None:
        if sha256(finals) != season.finals_hash:
            self.append(season, Finalized(finals_hash=sha256(finals)), stamp, keys)
        self.finals[season.id] = finals

    def files_of(self, season: Season) -> dict[str, bytes]:
        """A season's ledger, and its files that follow from the ledger."""
        files = {paths.ledger(season.id): season.ledger_file(), **season.derived_files()}
        if season.id in self.finals:
            files[paths.finals(season.id)] = self.finals[season.id]
        return files


def live_standings(season: Season) -> Standings:
    return rank(season, lambda entry: entry.tally, CASES, final=False)


def season_ids(listed: list[str]) -> set[str]:
    """The seasons that any of these paths is named for."""
    return {found[1] for path in listed if (found := re.search(r"/(season-[0-9]{4})\b", path))}
