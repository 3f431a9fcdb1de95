"""A world as an SVG image, in the shapes of `viewer.js` and the colours of the light theme."""

from collections.abc import Iterator

from evaluator.tracks.habitat.world import BlockEdge, Point, World, coordinates, grid

_TILE = 40
_INK, _SOFT, _LINE, _CARD, _SUNK = "#16202e", "#566072", "#dcd5c3", "#fffefa", "#eee9dc"
_ACCENT, _COOL, _GOOD, _BAD = "#9f4f00", "#1c64b4", "#17734a", "#b8261d"

_SQUARE = '<rect x="-20" y="-20" width="40" height="40"'
_FLOOR = f'{_SQUARE} fill="none" stroke="{_LINE}" stroke-width=".6"/>'
_WALL = f'{_SQUARE} fill="{_SOFT}" fill-opacity=".45"/>'
_STATION = f'fill="{_SUNK}" stroke="{_SOFT}" stroke-width="2"'
_SOURCE = f'<path d="M-9-16H9L18 0 9 16H-9L-18 0z" {_STATION}/>'
_DEPOT = f'<path d="M-16-15V16H16V-15" {_STATION}/>'
_VALVE = f'<path d="M-13-10V10L13-10V10z" fill="{_SOFT}" stroke="{_SOFT}" stroke-width="2"/>'
_BEACON = f'<circle r="15" fill="{_CARD}" stroke="{_GOOD}" stroke-width="5"/>'
_SPARKS = (
    f'<circle cy="-4" r="4" fill="{_CARD}" stroke="{_COOL}" stroke-width="2.5"/>',
    f'<path d="M0-10l6 6-6 6-6-6z" fill="{_ACCENT}"/>',
)
_FIXED_CELL, _MOBILE_CELL = "M0-14L10-7V10H-10V-7z", "M0-15L12 11 0 6-12 11z"


def picture(world: World) -> str:
    width, height = world.width * _TILE, world.height * _TILE
    title = (
        f"A {world.width} by {world.height} world. Grey squares are walls, a hexagon is a source, "
        "an open box a depot, a bow tie a valve, a green ring a beacon, a dark pointer a cell, "
        "a blue line a link, and a red bar an edge that closes."
    )
    frame = f'<rect width="{width}" height="{height}" fill="{_CARD}" stroke="{_LINE}"/>'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1 -1 {width + 2} {height + 2}" '
        f'width="{width + 2}" height="{height + 2}" role="img" stroke-linejoin="round" '
        'font-family="monospace" font-size="8" font-weight="bold" text-anchor="middle">'
        f"<title>{title}</title>{frame}{''.join(_parts(world))}</svg>"
    )


def _parts(world: World) -> Iterator[str]:
    yield from (_placed(at, _FLOOR) for at in grid(world.width, world.height))
    yield from (_placed(at, _WALL) for at in world.walls)
    yield from _links(world)
    yield from (_placed(it.position, _SOURCE) for it in world.sources)
    yield from (_placed(it.position, _DEPOT) for it in world.depots)
    yield from (_placed(it.position, _VALVE) for it in world.valves)
    for beacon in world.beacons:
        label = f'<text y="10" fill="{_INK}">{beacon.id}</text>'
        yield _placed(beacon.position, _BEACON + _SPARKS[beacon.accepts] + label)
    for cell in world.cells:
        outline = _MOBILE_CELL if cell.mobile else _FIXED_CELL
        body = f'<path d="{outline}" transform="rotate({90 * cell.heading})" fill="{_INK}"/>'
        yield _placed(cell.position, f'{body}<text y="3.5" fill="{_CARD}">{cell.id}</text>')
    for event in world.events:
        if isinstance(event, BlockEdge) and event.blocked:
            side = "M-18 20h36" if event.edge[1] - event.edge[0] == 1 else "M20-18v36"
            bar = f'<path d="{side}" stroke="{_BAD}" stroke-width="5" stroke-linecap="round"/>'
            yield _placed(event.edge[0], bar)


def _links(world: World) -> Iterator[str]:
    cells = {it.id: it.position for it in world.cells}
    depots = {it.id: it.position for it in world.depots}
    for link in world.links:
        start = (depots if link.from_port is None else cells)[link.sender]
        line = f"M{_centre(start)}L{_centre(cells[link.to_cell])}"
        yield f'<path d="{line}" stroke="{_COOL}" stroke-width="3"/>'


def _placed(at: Point, shapes: str) -> str:
    return f'<g transform="translate({_centre(at)})">{shapes}</g>'


def _centre(at: Point) -> str:
    return " ".join(str(number * _TILE + _TILE // 2) for number in coordinates(at))
