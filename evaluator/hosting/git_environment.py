"""The environment that git is run in."""

import os


def git_environment(**variables: str) -> dict[str, str]:
    """This process's, with `variables` in place of any that would point git somewhere else."""
    return {name: it for name, it in os.environ.items() if not name.startswith("GIT_")} | variables
