"""Where a contest keeps its files. These paths are fixed."""

MANIFESTS = "seasons"
EVIDENCE = "season"
ENTRIES = "season/entries"
RESULTS = "season/results"
LEDGERS = "season/ledger"
BOARDS = "season/boards"
FINALS = "season/finals"
STANDINGS_PAGE = "season/README.md"


def manifest(season: str) -> str:
    return f"{MANIFESTS}/{season}.json"


def ledger(season: str) -> str:
    return f"{LEDGERS}/{season}.jsonl"


def board(season: str) -> str:
    return f"{BOARDS}/{season}.json"


def finals(season: str) -> str:
    return f"{FINALS}/{season}.json"


def proposed_entry(login: str, number: int) -> str:
    """What a pull request adds."""
    return f"{ENTRIES}/{login.lower()}-{number}.json"


def entry(season: str, name: str) -> str:
    """A submission as it was scored. `name` is like `someone-1`."""
    return f"{ENTRIES}/{season}/{name}.json"


def result(season: str, name: str) -> str:
    return f"{RESULTS}/{season}/{name}.json"
