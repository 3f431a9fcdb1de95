"""A stateful stand-in for GitHub on loopback: its REST API, git over HTTP, and its people."""

from evaluator.rehearsal.standin.exchange import DROP, Answer, Exchange
from evaluator.rehearsal.standin.model import Account, Comment, Pull, Run
from evaluator.rehearsal.standin.objects import File, executable, submodule, symlink
from evaluator.rehearsal.standin.standin import StandIn

__all__ = [
    "DROP",
    "Account",
    "Answer",
    "Comment",
    "Exchange",
    "File",
    "Pull",
    "Run",
    "StandIn",
    "executable",
    "submodule",
    "symlink",
]
