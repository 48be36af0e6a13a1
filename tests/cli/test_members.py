"""Members' files as people have them."""

import io
import tracemalloc
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.worksheet.cell_range import CellRange

from ketchup_pbem.cli.members import formats, rows
from ketchup_pbem.errors import HostError

BOTH = [("Zoé Lee", "zoe@x.test"), ("Bob Ray", "b77@y.test")]
FILES = [
    'Zoé Lee <ZOE>\n\n# not yet\n"Ray, Bob" <BOB>',
    "Lee, Zoé <ZOE>\nRay, Bob <BOB>",
    'To: Zoé Lee <ZOE>; "Ray, Bob" <BOB>;',
    "Zoé Lee <ZOE>,\n Bob Ray <BOB>",
    "Our members\n1. Zoé Lee ZOE\n2. Bob Ray (BOB)",
    "- Zoé Lee: ZOE or zoe@work.test\n- BOB – Bob Ray",
    "Zoé Lee, ZOE\nBob Ray BOB",
    "Name,Email\rZoé Lee,ZOE\rBob Ray,BOB\rTotal,2\r",
    "sep=;\r\nClub, 2027;;\r\n;;\r\nE-Mail;Fee;Name\r\nZOE;1,50;Zoé Lee\r\n;;\r\nBOB;2,00;Bob Ray\r\n",
    "Last name\tFirst name\tEmail address\nLee\tZoé\tZOE\nRay\tBob\tBOB\n",
    "Name;Vorname;Adresse;Mail\nAlt;Erna;Ring 2;keine\nLee;Zoé;Ring 1;ZOE\nRay;Bob;;BOB\nSumme;;;\n",
    "Nom;Prénom;Ville;Courriel\nLee;Zoé;Lyon;ZOE\nRay;Bob;Nice;BOB",
    "Imie;Nazwisko;Poczta\nZoé;Lee;ZOE\nBob;Ray;BOB",
    "```csv\nName,Email\nZoé Lee,ZOE\nBob Ray,BOB\n```\n",
    "Players\n1,Zoé,Lee,ZOE\n2,Bob,Ray,BOB\n",
    'ZOE | Zoé Lee\nBOB | "Ray, Bob"\n',
    "Zeit,Kommst du?,Wie heißt du?,Wohin?\n1.2. 10:00,Ja gerne,Zoé Lee,ZOE\n1.2. 11:00,Ja gerne,Bob Ray,BOB",
    "When,Town,Vor- und Nachname,Username\n1,Bad Ischl,Zoé Lee,ZOE\n2,Sankt Anton,Bob Ray,BOB",
    "Team name,Player,Email\nRed Foxes,Zoé Lee,ZOE\nRed Foxes,Bob Ray,BOB",
    'First Name,Middle Name,Last Name,Notes,E-mail 1\nZoé,M,Lee,"old,\nzoe@old.test",ZOE ::: z@w.test\nBob,,Ray,,BOB',
    'Name;Mail\nZoé Lee;"ZOE; z@w.test"\nBob Ray;mailto:BOB',
    "Name,First time player?,Email\nZoé Lee,Yes,ZOE\nBob Ray,No,BOB",
    "Name;Vorstand/Spieler;Mail\nZoé Lee;Vorstand;ZOE\nBob Ray;Spieler;BOB",
    "Team name,First name,Name,Email\nFoxes,Zoé,Lee,ZOE\nOwls,Bob,Ray,BOB",
    "Name der Eltern;Vorname;Name;Mail\nAnn Lee;Zoé;Lee;ZOE\nTom Ray;Bob;Ray;BOB",
    "Parent name,Parent email,Name,Email\nAnn Fox,ann@p.test,Zoé Lee,ZOE\nTom Owl,tom@p.test,Bob Ray,BOB",
    "Contact,club@x.test\nName,Email\nZoé Lee,ZOE\nBob Ray,BOB\nQuestions go to club@x.test",
    "Player list,2027\nName,Email\nZoé Lee,ZOE\nBob Ray,BOB",
    "Erna Alt,\nZoé Lee,ZOE\nBob Ray,BOB",
    "First Name,Last Name,Display Name,Primary Email,Secondary Email\nZoé,Lee,Zoé Lee,ZOE,\n,,Bob Ray,,BOB",
    "Our members\n\nZoé Lee\nZOE\n\nName: Bob Ray\nEmail: BOB\n",
    "To: Zoé Lee <ZOE>, Bob\n Ray <BOB>",
    "From: Zoé Lee (ZOE) <ZOE>\nTo: Bob Ray\n <BOB>",
    "Name;Mail\nZoé Lee;(ZOE) <\nBob Ray;BOB",
    "Zoé Lee <ZOE>; Erna Alt; Bob Ray <BOB>",
    "Votre nom,Votre prénom,Courriel\nLee,Zoé,ZOE\nRay,Bob,BOB",
    "Zoé Lee 0171 234567 ZOE\nBob Ray BOB +44 20 7946 0000",
    "BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Zoé Lee\r\nEMAIL:z@w.test\r\nitem1.EMAIL;type=pref:ZOE\r\nEND:VCARD\r\n"
    "BEGIN:VCARD\r\nVERSION:4.0\r\nN:Ray;Bob;;;\r\nEMAIL:BOB\r\nEND:VCARD\r\n",
    "BEGIN:VCARD\nVERSION:2.1\nFN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Zo=C3=A9=20=\nLee\nEMAIL;HOME:ZOE\nEND:VCARD\n"
    "BEGIN:VCARD\nVERSION:2.1\nFN:Bob Ray\nTEL;CELL:1\nEMAIL;PREF;HOME:BOB\nEND:VCARD\n"
    "BEGIN:VCARD\nVERSION:2.1\nFN:Plumber\nEND:VCARD\n",
    "BEGIN:VCARD\nVERSION:2.1\nN;QUOTED-PRINTABLE:Lee;Zo=E9\nPHOTO;BASE64:AAE\n CA=\nEMAIL:ZOE\nEND:VCARD\n"
    "BEGIN:VCARD\nLABEL;QUOTED-PRINTABLE:Stra=DFe=0D=\nEMAIL:z@w.test\nFN:Bob\n  Ray\nEMAIL:BOB\nEND:VCARD",
    'BEGIN:VCARD\nFN:Lee\\, Zoé\nEMAIL:z@x.test\nEMAIL;PREF=10:z@w.test\nEMAIL;X-A="b:c";PREF=2:ZOE\nEND:VCARD'
    'begin:vcard\nfn:Mr. Bob Alexander Ray Jr.\nn:Ray;Bob;A;Mr.;Jr.\nemail:b@w.test\nemail;type="home,pref":BOB\n'
    "end:vcard",
    'Name,Email\n"Lee, Zoé, PhD",ZOE\n"Ray, Bob, Jr.",BOB',
    "Name;Email\nZoé Lee;ZOE\nBob Ray;BOB\n" + ";\n" * 10_001,
]


def read(data, address=None, names=()):
    return rows.read(formats.read(data)[0], address, names)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def added(club, text, *options):
    (club.folder / "club.csv").write_text(text, encoding="utf-8")
    said = " ".join(club.run("players", "add", "--file", club.folder / "club.csv", *options).split())
    return said, [(player["name"], player["address"]) for player in club.json("players")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", FILES, ids=range(len(FILES)))
def test_a_file_is_read_however_it_was_saved(text, encoding):
    found, _ = read(text.replace("ZOE", "zoe@x.test").replace("BOB", "b77@y.test").encode(encoding))
    assert [(row.name, row.address) for row in found] == BOTH


def test_a_workbook_is_read_from_its_sheet_of_addresses():
    book = openpyxl.Workbook()
    book.active.append(["Fees", 12])
    for row in (["Our club"], [], [None, "No.", "Mail", "Name"], *([None, 1, to, name] for name, to in BOTH)):
        (book.worksheets[1:] or [book.create_sheet("Members")])[0].append(row)
    former = book.create_sheet("Former")
    for number in range(3):
        former.append([f"old{number}@x.test"])
    assert 'The sheet "Former" has addresses too' in formats.read(saved(book))[1][0]
    assert read(saved(book))[0] == [rows.Row(f"Members, row {at}", *one) for at, one in enumerate(BOTH, 4)]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Email,Language\nAnn,ann@x,de\nBob,bob@y,",
        "Sprache;Name;Mail\nde;Ann;ann@x\n;Bob;bob@y",
        "Ann,ann@x,de\nBob,bob@y",
    ],
)
def test_a_column_may_give_the_language(text):
    assert [(row.name, row.language) for row in read(text.encode())[0]] == [("Ann", "de"), ("Bob", None)]


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b'Email,Name\nann@x,"Ann\nbob@y,Bob', "line 2: a quotation mark"),
        (b"", "no email address"),
        (b"PK\x03\x04", "no Excel workbook"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
        (b"BEGIN:VCARD\nFN:Ann", "damaged"),
        (b"a@x\n" * 10_001, "10,000 rows"),
        (b"BEGIN:VCARD\nEND:VCARD\n" * 10_001, "10,000 rows"),
        (b"Email,Status\na@x,unsubscribed", "only hidden or unsubscribed"),
        (b" " * 10_000_001, "10 MB"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_says_why(data, says):
    with pytest.raises(HostError, match=says):
        read(data)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.text('ab@,;"<>\n\r\t# .').map(str.encode) | st.binary())
def test_any_file_is_read_or_plainly_refused(data):
    with suppress(HostError):
        assert read(data)[0]


def test_a_row_with_no_address_is_named_and_a_dry_run_adds_nobody(small_club):
    text = "Name,Email\nErna Alt,\nAnn Lee,ann@x.test\nOtto Alt,none\n"
    said, players = added(small_club, text, "--dry-run")
    assert players == [] and "Would add Ann Lee" in said
    assert "Line 2 has no member's address, and is passed over: Erna Alt" in said
    assert "Otto Alt" in said and added(small_club, text)[1] == [("Ann Lee", "ann@x.test")]


def test_every_mistyped_address_is_named_at_once_and_nobody_is_added(small_club):
    slips = ["bob.x.test", "bob@x..test", "bob(at)x.test", "bob @x.test", "bob@xtest", "bob@x,test", "bo b@x.test"]
    file = small_club.folder / "club.csv"
    file.write_text("Name;Email\nAnn;ann@x.test\nCy;cy@x.test\n" + "".join(f"Bob;{slip}\n" for slip in slips))
    said = small_club.error("players", "add", "--file", file)
    assert all(f"Line {line}:" in said for line in range(4, 11)) and small_club.json("players") == []


@pytest.mark.parametrize(
    "text", ["Ann <ann@x.test>, Bob <bob.x.test>", "a@x.test; bob.x.test; c@x.test", "Bob,bob.x.test\nAnn,ann@x.test"]
)
def test_a_mistyped_address_is_never_a_name_or_a_heading(small_club, text):
    (small_club.folder / "club.txt").write_text(text)
    assert "bob.x.test" in small_club.error("players", "add", "--file", small_club.folder / "club.txt")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Achternaam;Tussenv.;Roepnaam;Mail\nBerg;van der;Anouk;a@x", "Anouk van der Berg"),
        ("Nombre,Apellidos,Correo\nAna,Ruiz Peña,a@x", "Ana Ruiz Peña"),
    ],
)
def test_a_surname_may_have_several_words(text, name):
    assert read(text.encode())[0][0].name == name


def test_a_repeated_address_adds_one_player_unless_the_host_says_otherwise(small_club):
    text = "Name,Email\nZoë,ZOE@x.test\nKid,zoe@x.test\n"
    said, players = added(small_club, text)
    assert players == [("Zoë", "zoe@x.test")] and "Line 3 (Kid) adds nobody" in said and "--shared-addresses" in said
    assert added(small_club, "Name,Email\nZoe Lee,zoe@x.test")[1] == players
    for _ in range(2):
        assert added(small_club, text, "--shared-addresses")[1] == [*players, ("Kid", "zoe@x.test")]
    assert small_club.json("outbox") == []


def test_a_column_in_doubt_is_named_and_an_option_settles_it(small_club):
    text = "Child,Parent,Home,Work\nKim Lee,Ann Lee,a@x.test,a@w.test\nTim Ray,Bob Ray,b@x.test,b@w.test\n"
    said, _ = added(small_club, text, "--dry-run")
    assert '"Work" has addresses too; --address-column' in said and 'may be in "Parent"; --name-column' in said
    _, players = added(small_club, text, "--address-column", "work", "--name-column", 2)
    assert players == [("Ann Lee", "a@w.test"), ("Bob Ray", "b@w.test")]
    assert "no column 'x'" in small_club.error(
        "players", "add", "--file", small_club.folder / "club.csv", "--name-column", "x"
    )


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_hidden_sheets_and_rows_are_passed_over_and_named(state):
    book = openpyxl.Workbook()
    former, members = book.create_sheet("Former", 0), book["Sheet"]
    for number in range(20):
        former.append([f"old{number}@x.test"])
    for row in (["Name", "Email"], BOTH[0], ["Otto Alt", "otto@x..test"], BOTH[1]):
        members.append(row)
    book.active, former.sheet_state, members.row_dimensions[3].hidden = members, state, True
    records, unread, _ = formats.read(saved(book))
    found, remarks = rows.read(records, None, ())
    assert [(row.name, row.address) for row in found] == BOTH
    assert 'The sheet "Former" is hidden' in unread[0]
    assert "Sheet, row 3 is hidden, and is passed over: Otto Alt" in remarks


@pytest.mark.parametrize(
    ("heading", "stays", "has_left"),
    [
        ("status", "enabled", "blocklisted"),
        ("Email Marketing Status", "Subscribed", "Non-subscribed"),
        ("UNSUB_TIME", "", "2026-01-02 10:00:00"),
        ("CLEAN_TIME", "", "2026-01-02 10:00:00"),
        ("EMAIL_BLACKLISTED", "No", "Yes"),
        ("Group status", "member", "banned"),
        ("Email status", "", "bouncing"),
        ("Do Not Email", "0", "1"),
        ("No Bulk Emails (User Opt Out)", "", "1"),
        ("Accepts Email Marketing", "yes", "no"),
        ("Subscribed?", "", "FALSE"),
        ("Stopped", "no", "yes"),
        ("subscribed_to_emails", "true", "false"),
        ("HasOptedOutOfEmail", "0", "1"),
        ("email_disabled", "false", "true"),
        ("Player status", "active", "unsubscribed - spam complaint"),
        ("Bounced", "0", "2"),
        ("Bemerkung", "Kassenwart", "abgemeldet am 3.2.2026"),
        ("Newsletter", "ja", "nein"),
        ("Newsletter abbestellt", "nein", "x"),
        ("Ausgetreten am", "", "31.12.25"),
        ("Statut", "Abonné", "Désabonnée"),
        ("Abonné(e) à la newsletter", "oui", "non"),
        ("Date de désinscription", "", "02/01/2026"),
    ],
)
def test_whoever_has_unsubscribed_is_passed_over_and_named(heading, stays, has_left):
    found, remarks = read(f"Name,Email,{heading}\nAnn,ann@x,{stays}\nOtto,otto@x,{has_left}".encode())
    assert [row.name for row in found] == ["Ann"]
    assert f'Line 3 says "{has_left}" under "{heading}", and is passed over: Otto' in remarks


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("SMS_BLACKLISTED", "Yes"),
        ("SMS status", "unsubscribed"),
        ("Do Not Phone", "1"),
        ("HasOptedOutOfFax", "1"),
        ("Email", "no"),
        ("Photo consent", "no"),
        ("Subscription paid", "no"),
        ("OPTIN_TIME", "2026-01-02 10:00:00"),
        ("Unsubscribe link", "https://x.test/u/20261"),
        ("Notes", "blocked on Tuesdays"),
    ],
)
def test_a_column_about_something_else_unsubscribes_nobody(heading, cell):
    assert [row.name for row in read(f"Name,Email,{heading}\nAnn,ann@x,{cell}".encode())[0]] == ["Ann"]


@pytest.mark.parametrize("line", ["Bob <b@x> (unsubscribed)", "Bob [opted out] b@x", "b@x - bounced", "b@x abgemeldet"])
def test_a_remark_in_a_plain_list_unsubscribes(line):
    found, remarks = read(f"Ann <a@x>\n{line}".encode())
    assert [row.name for row in found] == ["Ann"] and remarks[0].startswith(f'Line 2 says "{line}"')


@pytest.mark.parametrize("text", [b"First name,Last name,Email\nAnn,Banned,a@x", b"Banned, Ann <a@x>"])
def test_a_name_is_no_status(text):
    assert [row.name for row in read(text)[0]] == ["Ann Banned"]


@pytest.mark.parametrize(
    "text",
    [
        b"Email,Status\na@x,subscribed\nb@x,cleaned",
        b"Email,Newsletter\na@x,yes\nb@x,no",
        b"email,active_subscription,email_disabled\na@x,true,false\nb@x,false,true",
        b"\na@x,active\nb@x,banned",
    ],
)
def test_a_status_is_no_name(text):
    assert read(text)[0] == [rows.Row("Line 2", None, "a@x")]


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("E-mail,E-mail 2,E-mail 3\na@x,a@y,a@z", ["a@x"]),
        ("Our club\nPrivat;Dienstlich\na@x;a@y\nb@x;", ["a@x", "b@x"]),
        ("Name,Email 1,Email 2\nAnn,a@x,a@y\nBob,,b@y\nCy,c@x,", ["a@x", "b@y", "c@x"]),
        ("Name,E-mail 1 - Value,E-mail 2 - Value\nAnn,a@x,a@y\nBob,,b@y", ["a@x", "b@y"]),
        ("Our club\na@x, b@x\nc@x, d@x", ["a@x", "b@x", "c@x", "d@x"]),
    ],
)
def test_a_row_under_headings_is_one_person(text, addresses):
    assert [row.address for row in read(text.encode())[0]] == addresses


@pytest.mark.parametrize(
    "data",
    [
        "Name,Email\nAnn Müller,ann@x.test".encode("mac-roman"),
        b"BEGIN:VCARD\nFN;ENCODING=QUOTED-PRINTABLE:Ann M=9Fller\nEMAIL:ann@x.test\nEND:VCARD",
    ],
)
def test_an_assumed_encoding_is_told_and_an_option_settles_it(small_club, data):
    (file := small_club.folder / "club.txt").write_bytes(data)
    said = " ".join(small_club.run("players", "add", "--file", file, "--dry-run").split())
    assert "Windows-1252; --encoding" in said and "depend on the encoding: Ann MŸller." in said
    assert "no encoding is called 'mack'" in small_club.error("players", "add", "--file", file, "--encoding", "mack")
    assert "Windows-1252" not in small_club.run("players", "add", "--file", file, "--encoding", "mac-roman")
    assert [player["name"] for player in small_club.json("players")] == ["Ann Müller"]


def test_only_a_file_that_is_not_unicode_gets_a_word_on_encodings(small_club):
    assert "encoding" not in added(small_club, "Name,Email\nAnn Müller,ann@x.test")[0]
    (file := small_club.folder / "club.txt").write_bytes("François <f@x.test>".encode("mac-roman"))
    assert "--encoding" in small_club.error("players", "add", "--file", file)


def read_with_its_peak(data):
    tracemalloc.start()
    try:
        return len(read(data)[0]), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_blank_lines_are_not_kept():
    count, peak = read_with_its_peak(b"Name,Email" + b"\n" * 300_000 + b"Ann,ann@x")
    assert count == 1 and peak < 15_000_000


def with_a_shared_note(book, note):
    """Each cell of 0 refers to the one note, which is how Excel saves text that repeats."""
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/xl/notes.xml" ContentType="{kind}"/><Override'.encode()
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved(book))) as plain, zipfile.ZipFile(file, "w") as shared:
        shared.writestr("xl/notes.xml", f'<sst xmlns="{space}"><si><t>{note}</t></si></sst>')
        for name in plain.namelist():
            shared.writestr(
                name, plain.read(name).replace(b't="n"><v>0', b't="s"><v>0').replace(b"<Override", listed, 1)
            )
    return file.getvalue()


def test_a_repeated_note_and_a_far_cell_take_little_memory():
    book = openpyxl.Workbook()
    for number in range(100):
        book.active.append([f"m{number}@x.test", *[0] * 10])
    book.active["GR20000"].number_format = "0"
    count, peak = read_with_its_peak(with_a_shared_note(book, "a long note " * 2_500))
    assert count == 100 and peak < 15_000_000
    with pytest.raises(HostError, match="10 MB"):
        read(with_a_shared_note(book, "ask a@x.test " * 2_500))


def test_a_merged_column_and_a_linked_one_take_little_memory():
    book = openpyxl.Workbook()
    book.active.append(["Ann", "ann@x.test"])
    book.active.merged_cells.add(CellRange("D1:D1048576"))
    book.active["A1"].hyperlink = "https://x.test"
    book.active["A1"].hyperlink.ref = "E1:E1048576"
    count, peak = read_with_its_peak(saved(book))
    assert count == 1 and peak < 15_000_000


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        (b"FN:Zo\xc3\xa9 Lee\r\nLABEL:Stra\xdfe \x81", "Zoé Lee"),
        (b"FN:Zo\xc3\r\n \xa9 Lee", "Zoé Lee"),
        (b"FN;CHARSET=windows-1250:\xa3ukasz", "Łukasz"),
        *(
            (f"FN:{name}".encode(), name)
            for name in ("ZoÉ", "Åsa", "Łukasz Żółć", "李明", "Иван", "Nguyễn Thị", "محمد")
        ),
    ],
)
def test_each_field_of_a_card_is_decoded_by_itself(fields, name):
    data = (
        b"BEGIN:VCARD\r\n%b\r\nEMAIL:a@x\r\nEND:VCARD\r\nBEGIN:VCARD\r\nFN:Ren\xe9\r\nEMAIL:r@x\r\nEND:VCARD" % fields
    )
    assert [row.name for row in read(data)[0]] == [name, "René"]


def test_cards_in_utf_16_are_unicode_whatever_charset_they_state():
    data = "BEGIN:VCARD\nFN;CHARSET=windows-1250:Łukasz\nEMAIL:a@x\nEND:VCARD".encode("utf-16")
    assert read(data)[0][0].name == "Łukasz"


@pytest.mark.parametrize("cell", ["zoe@x.test:", "zoe@x.test /"])
def test_a_cell_that_goes_on_after_its_address_is_not_only_addresses(cell):
    """Early releases of Python 3.11 took what a failed repeat of a possessive group had matched."""
    assert not formats.is_addresses(cell)
