"""Every reason to turn an entry away. A refusal never costs an attempt."""

from collections.abc import Iterable

from evaluator.errors import EvaluatorError, Fault

FIXES = {
    "not_a_person": "Open the pull request from a personal account, not from a bot or an app.",
    "wrong_base": "Open the pull request against the default branch.",
    "earlier_entry_on_branch": (
        "Start a new branch from this repository's default branch, and add only the new entry "
        "there. Entries are never merged, so an earlier one stays on the branch that carried it."
    ),
    "other_changes": "Add the entry file and change nothing else.",
    "not_added": "Add a new file. Do not edit, rename or delete one that exists.",
    "wrong_folder": "Put the file directly in `season/entries/`.",
    "wrong_name": (
        "Name the file with your own login in lower case, a hyphen, any number from 1, and `.json`."
    ),
    "not_regular_file": "Add a plain file: no symbolic link, submodule or executable bit.",
    "too_large": "Make the file smaller, for example by removing indentation or notes.",
    "invalid_json": "Mend the JSON at the place named, and save it as UTF-8.",
    "invalid_submission": "Mend the fields named. `platonik rules CHALLENGE` shows a whole entry.",
    "unknown_schema": "Copy the `schema` value from the entry in `platonik rules CHALLENGE`.",
    "unknown_challenge": "Name a challenge of the season, in the form `challenge-0001`.",
    "illegal_program": "Mend the places named. `platonik rules CHALLENGE` gives the limits.",
    "season_not_open": "Enter again when a season is open. `season/README.md` lists the seasons.",
    "challenge_not_in_season": "Choose one of the challenges that `season/README.md` lists.",
    "not_enrolled": "Ask the organizer to enrol your account, then enter again.",
    "late": "Ask the organizer for an extension, then enter again.",
    "no_attempts_left": "Wait for the next season. Your best entries stay in the standings.",
    "duplicate": "Change the programs or the challenge. Layout and `agent` make no new entry.",
    "declined": "Ask the organizer why, before you open another pull request.",
}


class Refusal(EvaluatorError):  # noqa: N818
    """`message` says what is wrong with this entry, and `fix` what to change."""

    def __init__(self, code: str, message: str, faults: Iterable[Fault] = ()) -> None:
        super().__init__(code, message, faults)
        self.fix = FIXES[code]
