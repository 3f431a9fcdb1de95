import json
from typing import NamedTuple

import pytest

from evaluator.cli.audit import main


class Printed(NamedTuple):
    status: int
    out: str
    err: str

    def notes(self, kind):
        return [(it["step"], it["message"]) for it in json.loads(self.out)[kind]]

    def steps(self, kind="findings"):
        return sorted({step for step, _ in self.notes(kind)})

    def said(self, kind, step):
        return "\n".join(message for at, message in self.notes(kind) if at == step)


@pytest.fixture
def command(capsys):
    def run(*arguments):
        capsys.readouterr()
        status = main(["audit", *map(str, arguments)])
        return Printed(status, *capsys.readouterr())

    return run


@pytest.fixture
def audit(command):
    return lambda *arguments: command(*arguments, "--json", "--workers", 1)
