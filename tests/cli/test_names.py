import pytest

from ketchup_pbem.cli.members.names import tidy_name


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Zoë O'Neil", "Zoë O'Neil"),
        ("Maria Theresia Oberhuber-Steininger", "Maria Theresia O."),
        ("Johann Sebastian Friedrich Bach", "Johann Bach"),
        ("Mr. Bernd Alexander Becker Jr.", "Bernd Becker"),
        ("Mrs Anna Elisabeth Whitfield, PhD", "Anna Whitfield"),
        ("Sir Henry Montgomery Smith III", "Henry Smith"),
        ("Frau Prof. Dr. med. Ursula von der Au", "Ursula von der Au"),
        ("Dipl.-Ing. Hans Peter Obermaier, B.Sc.", "Hans Obermaier"),
        ("Johann Sebastian Friedrich Herr", "Johann Herr"),
        ("Mme Marie-Claire de la Tour", "Marie-Claire de la Tour"),
        ("M. Alexandre Antoine Dumas fils", "Alexandre Dumas"),
        ("Prof. Dr. Oberhuber-Steininger", "Oberhuber-Steininger"),
        ("Lt. Col. Bernd Alexander Becker (ret.) USAF", "Bernd Becker"),
        ("Capt Bernd Alexander Becker DSO RN", "Bernd Becker"),
        ("Jean Pierre Alexandre DUPONT", "Jean DUPONT"),
        ("JOHANN SEBASTIAN FRIEDRICH BACH", "JOHANN BACH"),
        ("Dr. Ann Lee", "Dr. Ann Lee"),
        ("Oma 👵🏻", "Oma"),
        ("Ann ❤️ Lee", "Ann Lee"),
        ("👨‍👩‍👧 Huber", "Huber"),
        ("Bob (treasurer)", "Bob"),
        ("Dr.Weiß", "Dr. Weiß"),
        ("<b>Ann</b>&nbsp;Lee", "Ann Lee"),
        ("\x1b[32mAnn\x1b[0m", "Ann"),
        ("=Cy", "Cy"),
        ("B" * 30, "B" * 24),
        ("🍅", None),
        ("ann@x.test", None),
    ],
)
def test_a_name_is_tidied_or_shortened_no_more_than_it_must_be(written, name):
    assert tidy_name(written) == name
