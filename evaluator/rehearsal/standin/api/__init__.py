"""The REST API. Importing a module of operations registers its routes."""

from evaluator.rehearsal.standin.api import actions, gitdata, issues, pulls, repositories, settings
from evaluator.rehearsal.standin.api.routing import prepare

__all__ = ["actions", "gitdata", "issues", "prepare", "pulls", "repositories", "settings"]
