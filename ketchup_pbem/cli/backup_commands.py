"""`backup` and `restore`."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

import click
from sqlalchemy.exc import DatabaseError

from ketchup_pbem.cli import wiring
from ketchup_pbem.config import Config
from ketchup_pbem.config.schema import Database
from ketchup_pbem.errors import HostError
from ketchup_pbem.service import host_alerts
from ketchup_pbem.store import backups, memos
from ketchup_pbem.store.database import is_damage
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.host import carrying_over, forgetting, restoring
from ketchup_pbem.usecases.office import Office

_UNKNOWN = (
    "With no later database to read, nothing is known of the time since the backup. Whoever has since stopped, left a "
    "tournament, been unlisted, blocked or forgotten, or changed their address, is as they were before: please repeat "
    "what you know of. The players of later games cannot be told, and those games' numbers may be given out again."
)


@click.command()
@click.argument("target", metavar="FILE|FOLDER")
@click.option("--keep", type=click.IntRange(1), metavar="N", help="In a folder, delete all but this service's last N.")
def backup(target: str, keep: int | None) -> None:
    """Copy the SQLite database to a new file, or to a dated one in a folder. Safe while serving. It holds every hand.

    Example: ketchup backup backups/ --keep 14
    """
    database, file = _sqlite_file(wiring.load_config(), "back it up with pg_dump"), Path(target)
    if not backups.is_sound(database):
        raise HostError(f"{database} is missing or damaged, so no backup was made")
    if file.is_dir() or target.endswith(("/", os.sep)) or (keep and not file.suffix):
        file = backups.name_for_a_backup(database, file)
    elif keep:
        raise HostError(f"--keep needs a folder, and {file} names a file")
    backups.back_up(database, file)
    click.echo(f"Backed up to {file}.")
    earlier = [each for each in backups.backups_in(database, file.parent) if each != file]
    for old in earlier[::-1][keep - 1 :] if keep else ():
        old.unlink()
        click.echo(f"Deleted {old}.")


@click.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--in-place", is_flag=True, help="You have put the data back yourself, as with pg_restore.")
@click.option("--yes", is_flag=True, help="Do not ask.")
def restore(file: Path | None, in_place: bool, yes: bool) -> None:
    """Take the games back to a backup, and keep what people have decided since, such as a `stop`.

    Earlier mails stop working, the unplayed cards are dealt afresh, and each player is sent the position.

    Example: ketchup restore monday.db
    """
    if in_place == (file is not None):
        raise HostError("give a backup file, or --in-place")
    config = wiring.load_config()
    database = _sqlite_file(config, "use pg_restore, then `ketchup restore --in-place`") if file else None
    if file and not backups.is_sound(file):
        raise HostError(f"{file} is {'not a sound backup' if file.exists() else 'missing'}; nothing was changed")
    if not yes:
        click.confirm("Games go back to the backup, and their players are told. Go on?", abort=True)
    if file and database:
        games = _restore_file(config, file, database)
        office = wiring.open_office()
        wiring.send(office)
        host_alerts.announce(office)
    else:
        with wiring.changing() as work:
            games = restoring.restore(work)
        click.echo(_UNKNOWN)
    click.echo(f"Restored. Games whose players are sent the position: {games}.")


def erase_in_copies(config: Config, player: Player) -> None:
    """Erase the player in each database that a restore has kept."""
    for file in backups.copies_of(config.database.file) if config.database.file else ():
        if not backups.is_sound(file):
            click.echo(f"{file} is damaged, so they cannot be erased in it; delete it once you no longer need it.")
            continue
        office = _open_copy(config, file)
        with closing(office.database), office.edit() as copy:
            forgetting.erase_in_a_copy(copy, player)


def _open_copy(config: Config, file: Path) -> Office:
    return Office(config.model_copy(update={"database": Database(url=f"sqlite:///{file}")}))


def _restore_file(config: Config, file: Path, database: Path) -> int:
    database.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    kept = backups.name_for_a_copy(database) if database.exists() else None
    # Rewound on a copy, so that there is no moment at which the old games are live with the old tokens.
    with tempfile.TemporaryDirectory(dir=database.parent) as folder, _present(config, database) as present:
        staged = Path(folder, "staged.db")
        backups.copy(file, staged)
        if kept and present and backups.is_sound(database):
            with backups.replacing(database, staged, kept):
                games = _rewind(config, staged, present)
        else:
            games = _rewind(config, staged, None)
            if kept is None:
                backups.copy(staged, database)
            elif not backups.put_back(staged, database, kept):
                click.echo("The file is new. If `ketchup serve` is running, stop it and start it again now.")
    if kept:
        click.echo(f"The database as it was is kept in {kept}.")
    return games


def _rewind(config: Config, file: Path, present: Office | None) -> int:
    has_token_key, staged = bool(backups.token_key(file)), _open_copy(config, file)
    with closing(staged.database), present.look() if present else nullcontext() as now:
        with staged.look() as then:
            is_known = now is not None and carrying_over.is_the_same_service(now, then)
        if present and not has_token_key:
            _keep_token_key(present, staged)
        with staged.work() as work:
            if now:
                carrying_over.reserve_numbers(now, work)
            games = restoring.restore(work, now if is_known else None)
    if not is_known:
        click.echo(_UNKNOWN)
    return games


def _keep_token_key(present: Office, staged: Office) -> None:
    """A backup from before there was a key gets the present one, so that any mail can still unsubscribe."""
    staged.token_key = present.token_key
    with staged.database.write() as session:
        memos.remember(session, memos.TOKEN_KEY, staged.clock(), key=present.token_key.hex())


@contextmanager
def _present(config: Config, database: Path) -> Iterator[Office | None]:
    """The service as it is, if it can be opened, with no letter on its way.

    One that arrived after the restore's own would show a position that no longer stands.
    """
    if not database.exists() or not (present := _open_if_possible(config)):
        yield None
        return
    with closing(present.database), present.database.sole_sender(wait=120) as ours:
        if not ours:
            raise HostError("another process is busy sending, so nothing was changed; stop it, or try again later")
        yield present


def _open_if_possible(config: Config) -> Office | None:
    """None if the present database is damaged, or from a newer release."""
    try:
        return Office(config)
    except HostError:
        return None
    except DatabaseError as error:
        if is_damage(error):
            return None
        raise


def _sqlite_file(config: Config, otherwise: str) -> Path:
    if config.database.file is None:
        raise HostError(f"the database is PostgreSQL; {otherwise}")
    return config.database.file
