"""`players add`."""


def listed(club):
    return [(player["name"], player["address"]) for player in club.json("players")]


def test_a_guessed_name_is_completed_but_never_given_to_someone_else(small_club):
    small_club.run("players", "add", "ann@x.test", "bob@x.test")
    small_club.run("players", "add", "Ann Lee <ann@x.test>", "Kid <bob@x.test>")
    assert listed(small_club) == [("Ann Lee", "ann@x.test"), ("Bob", "bob@x.test"), ("Kid", "bob@x.test")]


def test_a_player_who_renamed_themselves_is_still_found_by_the_hosts_name(small_club):
    small_club.run("new", "Ann <ann@players.test>", "bot")
    small_club.person("ann").reply("name Queen")
    small_club.run("new", "Ann <ann@players.test>", "bot")
    assert listed(small_club) == [("Queen", "ann@players.test")]


def test_awkward_names_and_languages_are_mended_and_the_host_is_told(small_club):
    file = small_club.folder / "club.csv"
    file.write_text(
        "Name,Email,Sprache\nMaria Theresia Oberhuber-Steininger,m@x.test,Deutsch\n"
        "Oma 👵,o@x.test,FR\n🍅,tom@x.test,Klingon\n",
        encoding="utf-8",
    )
    said = " ".join(small_club.run("players", "add", "--file", file).split())
    assert "becomes Maria Theresia O." in said and "Line 3" in said and "Line 4: 'Klingon' is not" in said
    assert [(player["name"], player["language"]) for player in small_club.json("players")] == [
        ("Maria Theresia O.", "de"),
        ("Oma", "fr"),
        ("Tom", "en"),
    ]
