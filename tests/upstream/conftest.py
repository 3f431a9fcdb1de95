import json
from pathlib import Path
from typing import NamedTuple

import pytest

from evaluator.cli.upstream import main


class Reply(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def document(self):
        return json.loads(self.out)

    @property
    def code(self):
        """The code of an error, which must be all that was printed."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1)
        return json.loads(self.err)["error"]["code"]

    def save(self, name):
        assert self.status < 2, self.err
        Path(name).write_text(self.out, "utf-8")
        return self


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs a command line in this process, in a new directory that has an empty `results`."""
    monkeypatch.chdir(tmp_path)
    Path("results").mkdir()
    return lambda line: Reply(main(line.split()), *capfd.readouterr())
