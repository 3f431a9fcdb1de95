"""A list of logins, as a person or a spreadsheet saves it.

A first name or a heading is usually some stranger's login. So wherever it is unclear which
words are the logins, this stops and says which line to change.
"""

import csv
import io
import json
import re
from collections import Counter
from typing import NoReturn

from evaluator.documents import quote
from evaluator.errors import EvaluatorError, Fault
from evaluator.hosting.roster_cells import LIKE_A_HEADING, Cell

Row = list[Cell]

_DELIMITERS = "\t;|,"
_BULLET = re.compile(r"(?:[-*+\u2013\u2022\u00b7]|[0-9]+[.)])\s+(?:\[[ xX]\] +)?")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A comment, Excel's note of its delimiter, or Markdown's fence or rule.
_NO_DATA = re.compile(r"#++(?: .*|[^,;\t|]*)|sep=.|```[a-z]*|[-=|: ]{3,}")
_ADD_HEADING = "Head the column of logins with the word github, or write each as @login."


def read_roster(data: bytes) -> list[str]:
    """Each login once, in the file's order."""
    # Other columns may be in any code page, but a login is ASCII.
    text = data.decode(json.detect_encoding(data), errors="replace")
    if data.startswith(_WORKBOOKS) or "\0" in text:
        _stop("The roster is not text. Save a workbook as CSV, and name that file.")
    lines = [line.rstrip("\n") for line in io.StringIO(text, newline=None)]
    rows = _rows(lines)
    header = _header(rows)
    cells = _under(header, rows) if header else _without_header(rows, lines)
    if faults := [_fault(cell) for cell in cells if not cell.login]:
        _stop("The roster has lines to correct or delete.", *faults)
    if not cells:
        _stop("The roster names nobody.")
    logins: dict[str, str] = {}
    for login in filter(None, (cell.login for cell in cells)):
        logins.setdefault(login.lower(), login)
    return list(logins.values())


def _rows(lines: list[str]) -> list[Row]:
    """The rows that hold anything, cut at the delimiter that the most lines have."""
    bare = ("" if _NO_DATA.fullmatch(it.strip()) else it[_bullet_length(it) :] for it in lines)
    kept = [line + "\n" for line in bare]
    delimiter = max(_DELIMITERS, key=lambda mark: sum(mark in line for line in kept))
    reader = csv.reader(kept, delimiter=delimiter, skipinitialspace=True)
    rows, start = [], 1
    try:
        for fields in reader:
            # A quotation mark that is never closed takes in the last line's end as well.
            if "".join(fields).count("\n") > reader.line_num - start:
                raise csv.Error
            rows.append([Cell.clean(start, field) for field in fields])
            start = reader.line_num + 1
    except csv.Error:
        fault = Fault(f"line {start}", "has a cell that never ends", quote(lines[start - 1]))
        _stop("The roster is not a table. Look for a stray quotation mark.", fault)
    return [row for row in rows if _filled(row)]


def _bullet_length(line: str) -> int:
    found = _BULLET.match(line, len(line) - len(line.lstrip(" ")))
    return found.end() if found else 0


def _filled(row: Row) -> Row:
    return [cell for cell in row if cell.text]


def _header(rows: list[Row]) -> Row | None:
    """A title can mention GitHub too, so a row of several cells is preferred."""
    headed = [row for row in rows if any(cell.heading is not None for cell in row)]
    return next((row for row in headed if len(_filled(row)) > 1), headed[0] if headed else None)


def _under(header: Row, rows: list[Row]) -> list[Cell]:
    position = rows.index(header)
    names = [cell.text for cell in _filled(header)]
    body = [row for row in rows[position + 1 :] if [it.text for it in _filled(row)] != names]
    column = _headed_column(header, body)
    for row in rows[:position]:
        if len(_filled(row)) >= len(names) and (cell := _at(row, column)).login:
            fault = Fault(f"line {cell.line}", "could be a login or a title", quote(cell.text))
            _stop(f"Put the heading, now on line {header[0].line}, on the first line.", fault)
    while body and _at(body[0], column).heading is not None:
        del body[0]
    # A comma in a name that lacks its quotes moves a first name into the column of logins.
    usual = max([len(header), *(size for size, _ in Counter(map(len, body)).most_common(1))])
    for row in body:
        if len(row) > usual or _filled(row[len(header) :]):
            fault = Fault(f"line {row[0].line}", "has more cells than the heading", _shown(row))
            _stop("The roster's columns do not line up. Give each row one login.", fault)
    return [_at(row, column) for row in body]


def _headed_column(header: Row, body: list[Row]) -> int:
    surest = min(cell.heading for cell in header if cell.heading is not None)
    columns = [n for n, cell in enumerate(header) if cell.heading == surest]
    if "hub" not in header[columns[0]].text.lower():
        # A plain "Username" beside a column of profile addresses is the school's own.
        marked = {n for row in body for n, cell in enumerate(row[: len(header)]) if cell.marked}
        columns = sorted(marked) or columns
    if len(columns) > 1:
        found = _shown([header[n] for n in columns])
        fault = Fault(f"line {header[0].line}", "has several columns that could be it", found)
        _stop("Head the column of logins, and no other, with the word github.", fault)
    return columns[0]


def _without_header(rows: list[Row], lines: list[str]) -> list[Cell]:
    rows = _below_title(rows, lines)
    marks = [[word for cell in row for word in cell.words() if word.marked] for row in rows]
    if len(rows) > 1 and all(len(found) == 1 for found in marks):
        return [found[0] for found in marks]
    if all(len(_filled(row)) == 1 for row in rows) or _is_running_list(rows, lines):
        cells = [cell for row in rows for cell in _filled(row)]
        cells = [word for cell in cells for word in _listed(cell, alone=len(cells) == 1)]
    else:
        cells = _only_column(rows)
    bare = [cell for cell in cells if not cell.marked]
    names = [cell for cell in bare if cell.is_like_a_name]
    only_names = names and names == bare and (len(names) > 1 or len(rows) == 1)
    # One capitalized word above a column of logins is likely a heading in another language.
    if only_names or (len(rows) > 3 and names == cells[:1]):
        problem = "could be a login, a name or a heading"
        fault = Fault(f"line {names[0].line}", problem, quote(names[0].text))
        _stop(_ADD_HEADING, fault)
    return cells


def _below_title(rows: list[Row], lines: list[str]) -> list[Row]:
    """A title is at the top, and is set off by a colon, a blank line or the bullets below it."""
    for count, row in enumerate(rows[:-1], 1):
        following, cell = rows[count][0].line, _filled(row)[0]
        if len(_filled(row)) > 1 or _bullet_length(lines[cell.line - 1]):
            break
        spaced = following > cell.line + 1 and not lines[cell.line].strip('" ' + _DELIMITERS)
        set_off = spaced or cell.text.endswith(":") or _bullet_length(lines[following - 1])
        if any(word.marked for word in cell.words()):
            break
        if cell.login:
            rest_is_close = rows[-1][0].line - following == len(rows) - count - 1 > 0
            rest_is_marked = len(rows) > 2 and all(_filled(it)[0].marked for it in rows[1:])
            if count == 1 and ((set_off and rest_is_close) or rest_is_marked):
                fault = Fault(f"line {cell.line}", "could be a login or a title", quote(cell.text))
                _stop("Delete a title, or write a login as @login.", fault)
            break
        if set_off:
            return rows[count:]
    return rows


def _is_running_list(rows: list[Row], lines: list[str]) -> bool:
    """One line, or several of which all but the last end in a comma, or nothing but @logins."""
    ends = [lines[row[0].line - 1].rstrip().endswith(",") for row in rows]
    is_wrapped = all(ends[:-1]) and not ends[-1] and all(it.login for it in _filled(rows[0]))
    typed = all(", " in lines[row[0].line - 1] for row in rows[:-1])
    marked = all(cell.marked for row in rows for cell in _filled(row))
    return len(rows) == 1 or (is_wrapped and typed) or marked


def _listed(cell: Cell, alone: bool) -> list[Cell]:
    """Spaces separate logins only where the words cannot be one person's name."""
    words = cell.words()
    is_list = alone and len(words) > 2 and not any(word.is_like_a_name for word in words)
    return words if is_list or all(word.marked for word in words) else [cell]


def _only_column(rows: list[Row]) -> list[Cell]:
    columns = {n for row in rows for n, cell in enumerate(row) if cell.login}
    if len(columns) != 1 or any(cell.doubt == LIKE_A_HEADING for cell in rows[0]):
        row = next(row for row in rows if len(_filled(row)) > 1)
        fault = Fault(f"line {row[0].line}", "does not show which cell is the login", _shown(row))
        _stop(_ADD_HEADING, fault)
    return [_at(row, min(columns)) for row in rows]


def _at(row: Row, column: int) -> Cell:
    return row[column] if column < len(row) else Cell(row[0].line, "")


def _shown(row: Row) -> str:
    return quote([cell.text for cell in _filled(row)])


def _fault(cell: Cell) -> Fault:
    place = f"line {cell.line}"
    if not cell.text:
        return Fault(place, "has no login")
    if cell.is_word:
        return Fault(place, f"{cell.doubt}; if it is a login, write @{cell.text}", quote(cell.text))
    return Fault(place, "is not a GitHub login, or the address of a profile", quote(cell.text))


def _stop(message: str, *faults: Fault) -> NoReturn:
    raise EvaluatorError("invalid_roster", message, faults)
