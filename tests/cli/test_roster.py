from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ketchup_pbem.cli.roster import Row, read_roster
from ketchup_pbem.errors import HostError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'Zoé Lee <zoe@x>\n\n# not yet\n"Ray, Bob" <bob@y>',
        "Name,Email\rZoé Lee,zoe@x\rBob Ray,bob@y\rTotal,2\r",
        "sep=;\r\nClub, 2027;;\r\n;;\r\nE-Mail;Fee;Name\r\nzoe@x;1,50;Zoé Lee\r\n;;\r\nbob@y;2,00;Bob Ray\r\n",
        "Last name\tFirst name\tEmail address\nLee\tZoé\tzoe@x\nRay\tBob\tbob@y\n",
        "Name;Vorname;Adresse;Mail\nLee;Zoé;Ring 1;zoe@x\nRay;Bob;;bob@y\n",
        "```csv\nName,Email\nZoé Lee,zoe@x\nBob Ray,bob@y\n```\n",
        "Players\n1,Zoé,Lee,zoe@x\n2,Bob,Ray,bob@y\n",
        'zoe@x | Zoé Lee\nbob@y | "Ray, Bob"\n',
    ],
)
def test_a_file_is_read_however_it_was_saved(text, encoding):
    rows = read_roster(text.encode(encoding))
    assert [(row.name, row.address) for row in rows] == [("Zoé Lee", "zoe@x"), ("Bob Ray", "bob@y")]


def test_a_row_knows_its_line_and_may_lack_a_name():
    assert read_roster(b"\nann@x\n\nbob@y\n") == [Row(2, None, "ann@x"), Row(4, None, "bob@y")]


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"Name,Email\nAnn,\nBob,bob@y", "Line 2: Ann has no email address"),
        (b"Name,Email\nAnn,ann@x\n\nBob,bob.y", 'Line 4: "bob.y" is not'),
        (b"ann.x\nbob@y", "Line 1"),
        (b"ann@x, bob@y", "Line 1 has more than one"),
        (b'Email,Name\nann@x,"Ann\nbob@y,Bob', "Line 2: a quotation mark"),
        (b"", "no email address"),
        (b"PK\x03\x04", "Save it as CSV"),
    ],
)
def test_a_bad_row_is_named(data, says):
    with pytest.raises(HostError, match=says):
        read_roster(data)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.text('ab@,;"<>\n\r\t#').map(str.encode) | st.binary())
def test_a_players_file_is_read_or_plainly_refused(data):
    with suppress(HostError):
        assert read_roster(data)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Email,Language\nAnn,ann@x,de\nBob,bob@y,",
        "Sprache;Name;Mail\nde;Ann;ann@x\n;Bob;bob@y",
        "Nom\tCourriel\tLangue\nAnn\tann@x\tde\nBob\tbob@y",
        "Ann,ann@x,de\nBob,bob@y",
    ],
)
def test_a_column_may_give_the_language(text):
    rows = read_roster(text.encode())
    assert [(row.name, row.language) for row in rows] == [("Ann", "de"), ("Bob", None)]
