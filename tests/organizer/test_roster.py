import contextlib
import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.errors import EvaluatorError
from evaluator.hosting.roster import read_roster

CLASS = ["ada-l", "Bob99", "cy_x"]
SHEET = 'Name,Email,GitHub username\n"Lovelace, Ada",a@x.edu,ada-l\nBob,,Bob99\nZoë,,cy_x\n'

FORMS = [
    "ada-l\nBob99\ncy_x",
    "\n ada-l \r\n\r\nBob99\u00a0\r\n\r\n\u200bcy_x\r\nADA-L\r\n",
    "ada-l\rBob99\rcy_x\r",
    "ada-l,Bob99,cy_x",
    "ada-l; @Bob99; cy_x;",
    "ada-l, Bob99,\ncy_x",
    "ada-l Bob99 cy_x",
    "@ada-l @Bob99\n@cy_x",
    "@ada-l, @Bob99\n@cy_x",
    "ada-l,,\nBob99,,\ncy_x,,\n,,\n",
    "https://github.com/ada-l/\ngithub.com/Bob99?tab=stars\n[Cy](https://www.github.com/cy_x)",
    "# My class\n- ada-l\n* `Bob99`\n\u2022\tcy_x",
    "Students:\n1. ada-l\n2) Bob99\n3. cy_x",
    "Class of 2027\nSpring term\n\nada-l\nBob99\ncy_x",
    "Ada Lovelace (@ada-l)\nBob <github.com/Bob99>\nCy - @cy_x",
    "Ada,@ada-l\nBob,@Bob99\nCy,@cy_x",
    "1,Ada Lovelace,ada-l\n2,Bob Byron,Bob99\n3,Cy Young,cy_x",
    "```csv\nada-l\nBob99\ncy_x\n```",
    'My class\n""\nada-l\nBob99\ncy_x',
    "login\nada-l\nBob99\ncy_x",
    "GitHub logins of my class\n\nUsername\nada-l\nBob99\ncy_x",
    SHEET,
    "GitHub accounts for CS 101,,\nExported 2027-01-02,,\n,,\n" + SHEET,
    SHEET + SHEET,
    "sep=;\nName;Mark;Login\nAda;1,5;ada-l\nBob;2,0;Bob99\nCy;3,0;cy_x",
    "Username\tWhat is your GitHub username?\nal1\tada-l\nbb2\t@Bob99\ncy3\t'cy_x",
    "Username,Profile\nal1,github.com/ada-l\nbb2,github.com/Bob99\ncy3,github.com/cy_x",
    "identifier,github_username,github_id\nAda,ada-l,1\nBob,Bob99,2\nCy,cy_x,3",
    '#,Notes,github\n1,"two\nlines",ada-l\n2,,Bob99\n3,,cy_x',
    "| Name | GitHub |\n|---|---|\n| Ada | ada-l |\n| Bob | Bob99 |\n| Cy | cy_x |",
]
UNCLEAR = [
    ("Ada,ada-l\nBob,Bob99", "line 1", "Ada", "word github"),
    ("First name,Konto\nAda Lovelace,ada-l", "line 1", "Konto", "word github"),
    ("Ada\nBob\nCy", "line 1", "Ada", "word github"),
    ("Ada,Lovelace,@ada-l", "line 1", "Ada", "word github"),
    ("Kennung\nada-l\nBob99\ncy_x", "line 1", "Kennung", "word github"),
    ("Name\nada-l\nBob99", "line 1", "Name", "@Name"),
    ("CS101\n\nada-l\nBob99", "line 1", "CS101", "Delete a title"),
    ("Teilnehmer\n@ada-l\n@Bob99", "line 1", "Teilnehmer", "Delete a title"),
    ("ada-l\nbob byron", "line 2", "bob byron", "not a GitHub login"),
    ("ada-l\nbob@x.edu", "line 2", "bob@x.edu", "not a GitHub login"),
    ("ada-l\ngithub.com/school/homework", "line 2", "homework", "address of a profile"),
    ("Login,Username\nada-l,al1", "line 1", "Username", "and no other"),
    ("name,github\nLovelace, Ada,ada-l\nBob,Bob99", "line 2", "Lovelace", "do not line up"),
    ("name,github\nAda,ada-l\nBob,", "line 3", "has no login", "correct or delete"),
    ("name,github\nAda,ada-l\nBob,TBD", "line 3", "TBD", "@TBD"),
    ("name,github\nAda,ada-l\nTotal,1", "line 3", '"1"', "@1"),
    ("github\nada-l\n1-Mar", "line 3", "1-Mar", "a date"),
    ("Ada,ada-l\nname,github\nZed,zed", "line 1", "ada-l", "on the first line"),
    ('github,name\nada-l,"Ada\nBob99,Bob\n', "line 2", "Ada", "quotation mark"),
]


@pytest.mark.parametrize("text", FORMS)
def test_each_form_gives_the_class(text):
    assert read_roster(text.encode()) == CLASS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_each_encoding_gives_the_class(encoding):
    assert read_roster(SHEET.replace("\n", "\r\n").encode(encoding)) == CLASS


@pytest.mark.parametrize("case", UNCLEAR, ids=lambda case: case[0])
def test_what_is_unclear_is_named_with_its_line_value_and_fix(case):
    with pytest.raises(EvaluatorError) as raised:
        read_roster(case[0].encode())
    assert [it for it in case[1:] if it not in str(raised.value)] == []


def test_a_mark_makes_any_word_a_login():
    words = ["login", "name", "007", "Ada", "true"]
    assert read_roster("\n".join(f"@{it}" for it in words).encode()) == words


@pytest.mark.parametrize(
    ("data", "words"),
    [(b"PK\x03\x04\x14\x00", "as CSV"), (b"", "nobody"), (b"name,github\n", "nobody")],
)
def test_a_file_without_logins_says_why(data, words):
    with pytest.raises(EvaluatorError, match=words):
        read_roster(data)


@given(
    st.lists(st.from_regex(r"[a-z]{1,6}[0-9]{2}", fullmatch=True), min_size=1, unique=True),
    st.sampled_from(["Ada", "O'Neil, Zoë", 'Bob "B" Byron', "", "two\nlines"]),
    st.permutations(["Name", "GitHub", "Username"]),
    st.sampled_from(",;\t"),
)
def test_a_sheet_gives_its_github_column_wherever_that_is(logins, name, columns, delimiter):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, delimiter=delimiter)
    writer.writeheader()
    writer.writerows({"Name": name, "GitHub": it, "Username": "school1"} for it in logins)
    assert read_roster(text.getvalue().encode()) == logins


@given(st.lists(st.sampled_from([*'\n\n\r,;\t|" #:@\0', "- ", "ada", "Bob", "github", "name"])))
def test_any_text_gives_logins_from_it_or_a_message(parts):
    text = "".join(parts)
    with contextlib.suppress(EvaluatorError):
        assert all(login in text for login in read_roster(text.encode()))
