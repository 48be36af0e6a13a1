"""`players` and `ratings`."""

from dataclasses import asdict

import click
from sqlmodel import col, select

from ketchup_pbem import languages
from ketchup_pbem.cli import wiring
from ketchup_pbem.cli.backup_commands import erase_in_copies
from ketchup_pbem.cli.members.files import Members, file_option
from ketchup_pbem.cli.screen import json_option, print_json, print_table, print_wrapped, when
from ketchup_pbem.cli.spreadsheet import csv_option, one_format, print_csv
from ketchup_pbem.errors import HostError
from ketchup_pbem.model.absence import Absence
from ketchup_pbem.store.tables import Alias, Player
from ketchup_pbem.transports.maildir import Maildir
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.delivery import outbox
from ketchup_pbem.usecases.games import presence
from ketchup_pbem.usecases.games import ratings as rated
from ketchup_pbem.usecases.host import forgetting
from ketchup_pbem.usecases.host import players as directory
from ketchup_pbem.usecases.host.enrolling import Roll

_player = click.argument("player")


@click.group(invoke_without_command=True)
@json_option
@csv_option
@click.pass_context
def players(ctx: click.Context, as_json: bool, as_csv: bool) -> None:
    """List the players, or change one. PLAYER is an address, a name or "Name <address>".

    Example: ketchup players add "Ann <ann@example.org>"
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_players, as_json=as_json, as_csv=as_csv)


@players.command("list")
@json_option
@csv_option
def list_players(as_json: bool, as_csv: bool) -> None:
    """List the players.

    Example: ketchup players list --json
    """
    one_format(as_json, as_csv)
    with wiring.open_office().look() as look:
        everyone = look.session.exec(select(Player).where(Player.address != "").order_by(col(Player.id))).all()
        aliases: dict[int, list[str]] = {}
        for alias in look.session.exec(select(Alias)):
            aliases.setdefault(alias.player_id, []).append(alias.address)
    if as_json:
        keys = ("name", "address", "known", "blocked", "stopped", "mail_problem", "listed")
        print_json(
            [
                {key: getattr(one, key) for key in keys}
                | {"aliases": aliases.get(one.id, [])}
                | _settings(look, one)
                | _absence(one)
                for one in everyone
            ]
        )
        return
    if as_csv:
        fields = ("name", "address", "language", "known", "listed", "stopped", "blocked", "mail_problem")
        columns = [key.replace("_", " ").capitalize() for key in fields]
        print_csv(columns, ([getattr(one, key) for key in fields] for one in everyone))
        return
    rows, zone = [], look.config.service.zone
    for one in everyone:
        remarks = [
            not one.known and "unconfirmed",
            one.blocked and "blocked",
            one.stopped and "wants no mail",
            one.away and f"away until {when(one.away.until, zone)}",
            one.planned_absence and f"away from {when(one.planned_absence.since, zone)}",
            one.mail_problem and f"mail {one.mail_problem}",
        ]
        said = ", ".join(remark for remark in remarks if isinstance(remark, str))
        rows.append((one.name, one.address, ", ".join(aliases.get(one.id, [])), said))
    print_table(
        ("Name", "Address", "Also writes from", ""), rows, "No players yet. Add one with `ketchup players add`."
    )


@players.command()
@click.argument("written", nargs=-1, metavar="[PLAYER]...")
@file_option("--file")
@click.option("--dry-run", is_flag=True, help="Say who would be added, and add nobody.")
def add(written: tuple[str, ...], members: Members, dry_run: bool) -> None:
    """Add players, who can then start games by mail. Nobody is mailed. A mistyped address adds nobody.

    A new name that you give for an address that has a player adds a second one there, such as a child.

    Example: ketchup players add --file club.csv --dry-run
    """
    if not written and not members.rows:
        raise HostError("name a player, or a file that lists some with --file")
    office, lines = wiring.open_office(), []
    with office.rehearse() if dry_run else wiring.changing(office) as work:
        persons = [*map(people.parse_person, written), *members.persons(work)]
        roll = Roll(work, (person.address for person in persons))
        for person in persons:
            before = list(roll.at[person.address])
            player = roll.enrol(person, name_the_nameless=False)
            if person.language and not player.language:  # A player's own choice stands.
                people.set_language(work, player, person.language)
            is_new = not any(player is one for one in before)
            what = ("Would add" if dry_run else "Added") if is_new else "Already here:"
            sharing = f", sharing the address with {before[0].name}" if before and is_new else ""
            lines.append(f"{what} {player.name} <{player.address}>{sharing}")
    for line in (*lines, *members.remarks):
        print_wrapped(line)


@players.command()
@_player
@click.argument("name")
def rename(player: str, name: str) -> None:
    """Change the name that others see. Nobody is mailed.

    Example: ketchup players rename kitty77@example.org "Anna Müller"
    """
    with wiring.changing() as work:
        found = people.lookup(work, player)
        former = found.name
        directory.rename(work, found, name)
    click.echo(f"{former} is now {found.name}.")


@players.command()
@_player
@click.argument("new_address")
def address(player: str, new_address: str) -> None:
    """Change a player's address. Their games are sent there, and mails to the old one stop working.

    Example: ketchup players address Ann ann@example.net
    """
    checked = people.checked_person(new_address).address
    with wiring.changing() as work:
        found = people.lookup(work, player)
        directory.readdress(work, found, checked)
    click.echo(f"{found.name} is now at {checked}.")


@players.command()
@_player
@click.argument("code")
def language(player: str, code: str) -> None:
    """Set the language of a player's mail. Nobody is mailed.

    Example: ketchup players language Ann de
    """
    checked = people.checked_language(code)
    with wiring.changing() as work:
        found = people.lookup(work, player)
        people.set_language(work, found, checked)
    click.echo(f"{found.name}'s mail is now in {languages.own_name(checked)}.")


@players.command("remove-alias")
@_player
@click.argument("alias")
def remove_alias(player: str, alias: str) -> None:
    """Stop accepting a player's mail from a second address.

    Example: ketchup players remove-alias Ann ann@work.example.org
    """
    with wiring.changing() as work:
        found = people.lookup(work, player)
        if not people.remove_alias(work, found, alias.lower()):
            raise HostError(f"{found.name} has no second address {alias!r}; `ketchup players` lists them")
    click.echo(f"Mail from {alias} no longer counts as {found.name}'s.")


@players.command()
@_player
@click.argument("until", nargs=-1, required=True)
@click.option("--bot", is_flag=True, help="Let a bot play for them meanwhile.")
def away(player: str, until: tuple[str, ...], bot: bool) -> None:
    """Stop a player's clocks in all their games. UNTIL is a length of time or a date.

    Example: ketchup players away Ann 2w
    """
    with wiring.changing() as work:
        found, zone = people.lookup(work, player), work.config.service.zone
        readings = presence.readings_of(work, " ".join(until), zone)
        if len(readings) > 1:
            raise HostError(f"that could be {' or '.join(when(each, zone)[:10] for each in readings)}; write one so")
        if not readings or readings[0] <= work.now:
            raise HostError("give a length of time such as 5d, or a coming date such as 2030-01-10")
        presence.catch_up(work, found, work.now)
        presence.go_away(work, found, Absence(work.now, readings[0], bot))
    click.echo(f"{found.name} is away until {when(readings[0], zone)}.")


@players.command()
@_player
def back(player: str) -> None:
    """End a player's absence. They also get back the seats that a bot kept after missed turns.

    Example: ketchup players back Ann
    """
    with wiring.changing() as work:
        found = people.lookup(work, player)
        presence.catch_up(work, found, work.now)
        presence.come_back_for_good(work, found, knows=False)
    click.echo(f"{found.name} is back.")


@players.command()
@_player
def block(player: str) -> None:
    """Ignore someone's mail and send them none. A bot holds their seats. Any address can be blocked.

    Example: ketchup players block pest@example.org
    """
    with wiring.changing() as work:
        if "@" in player and "<" not in player:
            person = people.parse_person(player)
            found = people.at_address(work, person.address) or [people.create(work, person)]
            work.session.flush()
        else:
            found = [people.lookup(work, player)]
        for one in found:
            directory.block(work, one)
    click.echo(f"Blocked {', '.join(one.name for one in found)} <{found[0].address}>.")


@players.command()
@_player
def unblock(player: str) -> None:
    """Undo a block.

    Example: ketchup players unblock pest@example.org
    """
    with wiring.changing() as work:
        found = people.lookup(work, player)
        directory.unblock(work, found)
    click.echo(f"Unblocked {found.name}.")


@players.command()
@_player
@click.confirmation_option("--yes", prompt="This cannot be undone. Erase them?", help="Do not ask.")
def forget(player: str) -> None:
    """Erase a player's address, name, talk and stored mail. The others' games stay whole.

    Example: ketchup players forget ann@example.org
    """
    office = wiring.open_office()
    with office.work() as work:
        found, config = people.lookup(work, player), work.config
        erase_in_copies(config, found)  # First, since once they are erased here the host could not try again.
        delivered = Maildir(config.send.folder).letters_from(config.service)
        files = forgetting.take_back(work, found, delivered)
        forgetting.forget(work, found)
        outbox.hurry(work)
    for file in files:
        file.unlink(missing_ok=True)
        click.echo(f"Deleted {file}.")
    wiring.send(office)
    office.database.empty_log()
    print_wrapped(
        "Forgotten. They are still in your backups, your mailbox and the log of `serve` or `tick`, and in the pages "
        "that you have published until you run `ketchup site` again.",
        rest="",
    )


@click.command()
@json_option
@csv_option
def ratings(as_json: bool, as_csv: bool) -> None:
    """Show everyone who has finished a rated game, best first.

    Example: ketchup ratings
    """
    one_format(as_json, as_csv)
    with wiring.open_office().look() as look:
        if not look.config.service.ratings:
            raise HostError("ratings are off; set service.ratings = true to turn them on")
        table = rated.table(look)
    rows = [(place, row.name, row.rating, row.games) for place, row in enumerate(table, 1)]
    if as_json:
        print_json([asdict(row) for row in table])
    elif as_csv:
        print_csv(("Place", "Name", "Rating", "Games"), rows)
    else:
        print_table(("", "Player", "Rating", "Games"), rows, "No rated game has been finished yet.")


def _absence(player: Player) -> dict[str, object]:
    """The present one, or else the one that lies ahead."""
    absence = player.away or player.planned_absence
    return {"away_from": absence and absence.since, "away_until": absence and absence.until}


def _settings(work: Work, player: Player) -> dict[str, str | None]:
    """What holds for the player, whether they chose it or it is the config's."""
    return {
        "language": people.language_of(work, player),
        "timezone": player.zone or work.config.service.timezone,
        "quiet": f"{player.quiet_from:%H:%M}-{player.quiet_until:%H:%M}" if player.quiet_from else None,
        "mail": player.mail or work.config.games.mail,
        "daily_at": f"{player.daily_at:%H:%M}" if player.daily_at else None,
    }
