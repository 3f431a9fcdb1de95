"""The files that the evaluator keeps in a contest's repository."""

from importlib.resources import files

from evaluator.publish.links import REFUSALS_PAGE
from evaluator.publish.refusals_page import refusals_page
from evaluator.scaffold.workflow_files import Installation, workflow_files

ATTRIBUTES = b"""\
# Evidence is hashed byte for byte, so git must never rewrite its line ends.
season/** -text
seasons/** -text
"""


def managed_files(installation: Installation) -> dict[str, bytes]:
    """Those that an upgrade replaces."""
    pins = files("evaluator.scaffold") / "requirements"
    return {
        **workflow_files(installation),
        **{f"{installation.pins}/{it.name}": it.read_bytes() for it in pins.iterdir()},
        REFUSALS_PAGE: refusals_page().encode(),
    }
