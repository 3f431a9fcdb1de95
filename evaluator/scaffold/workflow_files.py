"""The one source of the season workflows: this repository's own, and every new contest's."""

import json
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

WORKFLOWS = ".github/workflows"
TRACK_REQUIREMENTS = "track-requirements.txt"


@dataclass(frozen=True)
class Installation:
    """How a job installs the evaluator."""

    source: str
    """What pip is given, such as `git+URL@COMMIT`; empty while there is no pin."""
    commit: str
    """What the ledger records as the evaluator's commit."""
    pins: str = ".github/requirements"
    """The folder of hashed requirements."""
    own_track: bool = False
    """Whether the repository is itself a package with a track."""


IN_THIS_REPOSITORY = Installation(".", "${{ github.sha }}", "evaluator/scaffold/requirements")


def workflow_files(installation: Installation) -> dict[str, bytes]:
    # Square brackets, because workflows use braces for their own expressions.
    templates = Environment(
        loader=PackageLoader("evaluator.scaffold", "workflows"),
        block_start_string="[%",
        block_end_string="%]",
        variable_start_string="[[",
        variable_end_string="]]",
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    templates.globals["track_requirements"] = TRACK_REQUIREMENTS
    quoted = {"source": json.dumps(installation.source), "commit": json.dumps(installation.commit)}
    return {
        f"{WORKFLOWS}/{name.removesuffix('.jinja')}": (
            templates.get_template(name).render(vars(installation) | quoted).encode()
        )
        for name in templates.list_templates()
        if name.endswith(".yml.jinja")
    }
