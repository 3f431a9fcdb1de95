"""The templates, the assets, and the ways in which values are written on a page."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from evaluator.contest.admission import utc
from evaluator.contest.season import short_name
from evaluator.contest.tally import AT_PAR
from evaluator.errors import inert
from evaluator.publish.links import replay_page
from evaluator.publish.markdown import counted, ratio
from evaluator.track import challenge_id

_HERE = Path(__file__).parent
ASSETS = _HERE / "assets"


def render(template: str, **values: object) -> bytes:
    return _environment().get_template(template).render(values).encode()


def policy(scripts: Iterable[str], styles: Iterable[str], images: str) -> str:
    """A Content-Security-Policy that allows these sources and nothing else."""
    return (
        f"default-src 'none'; script-src {' '.join(scripts)}; style-src {' '.join(styles)}; "
        f"img-src {images}; base-uri 'none'; form-action 'none'"
    )


def against_par(parts_per_million: int, challenges: int = 1) -> str:
    """Such as `3.25% under`. For a sum of ratios, it is their mean."""
    excess = parts_per_million / challenges / AT_PAR - 1
    if excess == 0:
        return "at par"
    size = "<0.01%" if abs(excess) < 0.0001 else f"{abs(excess):.2%}"
    return f"{size} {'under' if excess < 0 else 'over'}"


def markdown(text: str) -> Markup:
    """A track's Markdown, below a page's own headings. It holds no raw HTML and loads nothing."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    tokens = parser.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, int(token.tag[1]) + 2)}"
        # The policy forbids style attributes, which is how a column's alignment is written.
        if token.attrs.pop("style", None) == "text-align:right":
            token.attrSet("class", "number")
        if token.type == "table_open":
            token.attrSet("tabindex", 0)  # it scrolls sideways on a phone
    return Markup(parser.renderer.render(tokens, parser.options, {}))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "against_par": against_par,
        "challenge_id": challenge_id,
        "counted": counted,
        "grouped": "{:,}".format,
        "inert": inert,
        "markdown": markdown,
        "name": short_name,
        "ratio": ratio,
        "replay": replay_page,
        "utc": utc,
    }
    environment.globals |= {"AT_PAR": AT_PAR, "policy": policy(["'self'"], ["'self'"], "'self'")}
    return environment
