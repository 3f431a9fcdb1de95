"""A world as an SVG image. It brings its own background, and shapes carry all of its meaning."""

from collections.abc import Iterator

from evaluator.tracks.habitat.world import BlockEdge, Point, World, coordinates, grid

_SQUARE = 32
_INK, _PAPER = "#1f2933", "#f7f5ef"
_FLOOR = '<rect x="-16" y="-16" width="32" height="32" fill="none" stroke="#d5d2c8"/>'
_WALL = '<rect x="-16" y="-16" width="32" height="32" fill="#55606b" stroke="#55606b"/>'
_SOURCE = '<circle r="12" fill="#ffd978"/>'
_DEPOT = '<rect x="-11" y="-11" width="22" height="22" rx="3" fill="#d9c7f2"/>'
_BEACON = '<path d="M0-14 14 0 0 14-14 0Z" fill="#9fe0c0"/>'
_VALVE = '<path d="M-7-12H7L14 0 7 12H-7L-14 0Z" fill="#ffc2ad"/>'
_CELL = '<circle r="9" fill="#b5d8ff"/>'


def picture(world: World) -> str:
    width, height = world.width * _SQUARE, world.height * _SQUARE
    title = (
        f"A {world.width} by {world.height} world. Grey squares are walls, S is a source, "
        "D a depot, V a valve, a diamond a beacon, a numbered circle a cell, "
        "and a dashed line an edge that closes."
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1 -1 {width + 2} {height + 2}" '
        f'width="{width + 2}" height="{height + 2}" role="img" stroke="{_INK}" '
        'font-family="sans-serif" font-size="12" font-weight="bold" text-anchor="middle">'
        f'<title>{title}</title><rect width="{width}" height="{height}" fill="{_PAPER}"/>'
        f'{"".join(_parts(world))}<rect width="{width}" height="{height}" fill="none"/></svg>'
    )


def _parts(world: World) -> Iterator[str]:
    yield from (_placed(at, _FLOOR) for at in grid(world.width, world.height))
    yield from (_placed(at, _WALL) for at in world.walls)
    yield from (_placed(it.position, _SOURCE, "S") for it in world.sources)
    yield from (_placed(it.position, _DEPOT, "D") for it in world.depots)
    yield from (_placed(it.position, _VALVE, "V") for it in world.valves)
    for beacon in world.beacons:
        label = f"{beacon.accepts:d}" if world.valves else "B"
        yield _placed(beacon.position, _BEACON, label)
    sources = {it.position for it in world.sources}
    for cell in world.cells:
        aside = " translate(9 -9) scale(.75)" if cell.position in sources else ""
        yield _placed(cell.position, _CELL, str(cell.id), aside)
    for event in world.events:
        if isinstance(event, BlockEdge) and event.blocked:
            side = "M-16 16H16" if event.edge[1] - event.edge[0] == 1 else "M16-16V16"
            line = f'<path d="{side}" stroke="#b3261e" stroke-width="4" stroke-dasharray="5 4"/>'
            yield _placed(event.edge[0], line)


def _placed(at: Point, shape: str, label: str = "", shift: str = "") -> str:
    x, y = (number * _SQUARE + _SQUARE // 2 for number in coordinates(at))
    text = label and f'<text y="4" fill="{_INK}" stroke="none">{label}</text>'
    return f'<g transform="translate({x} {y}){shift}">{shape}{text}</g>'
