"""What is joined to what in a factory. Entities go by their index in placement order."""

from collections.abc import Iterator, Sequence

from evaluator.tracks.lattice.prototypes import OPPOSITE, STEPS, Direction, Tile, step
from evaluator.tracks.lattice.scenario import Belt, Entity, Inserter, Sink, Source, Splitter


class Layout:
    def __init__(self, entities: Sequence[Entity]) -> None:
        self.entities = entities
        # Where footprints overlap, the later entity owns the tile.
        self.owners = {tile: i for i, entity in enumerate(entities) for tile in entity.tiles()}
        self.belts = {i: entity for i, entity in enumerate(entities) if isinstance(entity, Belt)}
        self.curves = {i for i, belt in self.belts.items() if self._is_curve(belt)}
        self.runs = {run[0]: run for run in self._find_runs()}
        """Each run from its downstream end, under the belt at that end."""

    def belt_at(self, tile: Tile, facing: Direction | None = None) -> int | None:
        owner = self.owners.get(tile)
        if owner in self.belts and facing in (None, self.belts[owner].dir):
            return owner
        return None

    def belts_into(self, tile: Tile) -> list[int]:
        """The belts beside a tile that face it."""
        beside = (self.belt_at(step(tile, way, -1), way) for way in STEPS)
        return [belt for belt in beside if belt is not None]

    def side_loaded_by(self, belt: Belt) -> int | None:
        ahead = self.belt_at(belt.ahead)
        return None if ahead is None or self._continues(belt, ahead) else ahead

    def inputs(self, splitter: Splitter) -> list[int | None]:
        back = OPPOSITE[splitter.dir]
        return [self.belt_at(step(half, back), splitter.dir) for half in splitter.tiles()]

    def outputs(self, splitter: Splitter) -> list[int | None]:
        return [self.belt_at(step(half, splitter.dir), splitter.dir) for half in splitter.tiles()]

    def parts(self) -> Iterator[list[int]]:
        """The groups of entities that never affect one another, each in placement order."""
        neighbours: list[list[int]] = [[] for _ in self.entities]
        for index, entity in enumerate(self.entities):
            for other in self._touched_by(entity):
                if other is not None:
                    neighbours[index].append(other)
                    neighbours[other].append(index)
        seen: set[int] = set()
        for first in range(len(self.entities)):
            if first in seen:
                continue
            seen.add(first)
            part = [first]
            for member in part:
                fresh = set(neighbours[member]) - seen
                seen |= fresh
                part += fresh
            yield sorted(part)

    def _touched_by(self, entity: Entity) -> Sequence[int | None]:
        match entity:
            case Belt() | Source():
                return [self.belt_at(entity.ahead)]
            case Inserter():
                return [self.owners.get(entity.behind), self.owners.get(entity.ahead)]
            case Splitter():
                return self.inputs(entity) + self.outputs(entity)
            case Sink():
                return self.belts_into(entity.anchor)
        return []

    def _is_curve(self, belt: Belt) -> bool:
        feeders = []
        for way in STEPS:
            owner = self.owners.get(step(belt.anchor, way, -1))
            entity = None if owner is None else self.entities[owner]
            if isinstance(entity, Belt | Source | Inserter | Splitter) and entity.dir == way:
                feeders.append(entity)
        return len(feeders) == 1 and isinstance(feeders[0], Belt) and feeders[0].dir != belt.dir

    def _continues(self, belt: Belt, ahead: int) -> bool:
        return self.belts[ahead].dir == belt.dir or ahead in self.curves

    def _find_runs(self) -> Iterator[list[int]]:
        unassigned = set(self.belts)
        for start, belt in self.belts.items():
            if start in self.curves or self.belt_at(belt.behind, belt.dir) is not None:
                continue
            if start not in unassigned:  # an earlier start, itself covered, leads into it
                continue
            run = [start]
            unassigned.remove(start)
            while (ahead := self.belt_at(belt.ahead)) in unassigned:
                if not self._continues(belt, ahead):
                    break
                run.append(ahead)
                unassigned.remove(ahead)
                belt = self.belts[ahead]
            yield run[::-1]
        yield from ([belt] for belt in unassigned)
