"""A factory's layout as an SVG image, in colours that read on light and on dark pages."""

from evaluator.tracks.lattice.scenario import Belt, Crafter, Entity, Scenario, Splitter

_TURNS = {"E": 0, "S": 90, "W": 180, "N": 270}
_COLOURS = {
    "slow": "#b8901f",
    "fast": "#d2604f",
    "express": "#3f8fd2",
    "assembler": "#6c7fa3",
    "furnace": "#b5764a",
    "splitter": "#9468cf",
    "lane-splitter": "#c95ea9",
    "inserter": "#848c96",
    "source": "#2f9e63",
    "sink": "#848c96",
}
# Each faces east, around the centre of a tile that is 10 wide.
_SHAPES = {
    "belt": '<path d="M-5-4H5V4H-5z" opacity=".35"/><path d="M-2-3L2 0-2 3-.5 0z"/>',
    "inserter": '<path d="M-5-.8H1V-3L5 0 1 3V.8H-5z"/>',
    "source": '<path d="M-4-4H1L5 0 1 4H-4z"/>',
    "sink": '<path d="M-4-4H4V4H-4zM-2-2V2H2V-2z"/>',
}


def picture(scenario: Scenario) -> str:
    width, height = scenario.grid.width, scenario.grid.height
    label = f"A factory of {len(scenario.entities)} entities on {width} by {height} tiles"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {10 * width} {10 * height}" '
        f'role="img" aria-label="{label}">{"".join(map(_drawn, scenario.entities))}</svg>'
    )


def _drawn(entity: Entity) -> str:
    x, y = 10 * entity.x, 10 * entity.y
    fill = f'fill="{_COLOURS[entity.tier if isinstance(entity, Belt) else entity.type]}"'
    if isinstance(entity, Crafter | Splitter):
        right, bottom = entity.tiles()[-1]
        size = f'width="{10 * right - x + 9}" height="{10 * bottom - y + 9}"'
        name = entity.recipe if isinstance(entity, Crafter) else entity.type
        return (
            f'<rect x="{x + 0.5}" y="{y + 0.5}" {size} rx="2" {fill}><title>{name}</title></rect>'
        )
    place = f"translate({x + 5} {y + 5}) rotate({_TURNS[entity.dir]})"
    return f'<g transform="{place}" {fill}>{_SHAPES[entity.type]}</g>'
