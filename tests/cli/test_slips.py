"""A host's slip changes nothing, and is named."""


def test_a_tournaments_language_is_checked_as_a_games_is(small_club):
    small_club.run("tournament", "new", "Winter", "cy@players.test", "--language", "German")
    assert small_club.json("players")[0]["language"] == "de"
    error = small_club.error("tournament", "new", "Spring", "di@players.test", "--language", "xx")
    assert "not one of our languages" in error


def test_a_word_processors_file_is_not_announced(small_club):
    small_club.run("players", "add", "ann@players.test")
    (small_club.folder / "news.rtf").write_text(r"{\rtf1\ansi\pard Prizes on Friday.\par}")
    assert "not plain text" in small_club.error("announce", "--all", small_club.folder / "news.rtf")


def test_an_empty_name_to_play_as_plays_for_nobody(small_club):
    small_club.start("ann", "bob", hands=["3 3 5", "4 6 7"])
    assert "seat" in small_club.error("play", 1, 3, "--as", "")
    assert small_club.moves == 0


def test_a_group_of_commands_alone_prints_its_help(small_club):
    assert small_club.invoke("tournament").output.startswith("Usage: ketchup tournament")
