"""Every key of the config file. `config.example.toml` explains them."""

import re
from datetime import timedelta
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationInfo,
    field_validator,
    model_validator,
)

from ketchup_pbem import languages, tokens
from ketchup_pbem.config.durations import parse_duration
from ketchup_pbem.text import one_line


def _placed(path: Path, info: ValidationInfo) -> Path:
    """Relative to the config file, since cron and mail servers start us from anywhere."""
    return Path((info.context or {}).get("folder", "."), path.expanduser())


def _existing(path: Path) -> Path:
    if not path.exists():
        raise ValueError(f"{path} does not exist")
    return path


def _in_data_folder(name: str) -> Path:
    import platformdirs

    return platformdirs.user_data_path("ketchup", appauthor=False) / name


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value


Duration = Annotated[timedelta, BeforeValidator(parse_duration)]
Deadline = Annotated[timedelta | None, BeforeValidator(lambda text: None if text == "none" else parse_duration(text))]
Place = Annotated[Path, AfterValidator(_placed)]
Existing = Annotated[Place, AfterValidator(_existing)]
Count = Annotated[int, BeforeValidator(_not_a_switch), Field(ge=1)]
Port = Annotated[Count, Field(le=65535)]
Line = Annotated[str, AfterValidator(one_line)]
Security = Literal["starttls", "tls", "none"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Service(Section):
    address: str = "ketchup@localhost"
    plus_addressing: bool = True
    signup: Literal["off", "known", "open"] = "known"
    timezone: str = "UTC"
    language: str = "en"
    club_name: Annotated[Line, Field(max_length=40)] = ""
    host_name: Line = ""
    host_contact: Line = ""
    templates: Existing | None = None
    ratings: bool = True
    keep_text: Duration = timedelta(days=30)

    @field_validator("address")
    @classmethod
    def _address(cls, address: str) -> str:
        if not re.fullmatch(r"[\w.+'-]{1,64}@[a-z0-9]([a-z0-9.-]*[a-z0-9])?", address.lower(), re.ASCII):
            raise ValueError(f"{address!r} is not a plain address such as ketchup@games.example")
        return address.lower()

    @field_validator("timezone")
    @classmethod
    def _timezone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone such as Europe/Vienna") from None
        return name

    @field_validator("language")
    @classmethod
    def _language(cls, code: str) -> str:
        if code.lower() not in languages.available():
            raise ValueError(f"{code!r} is not one of our languages: {', '.join(languages.available())}")
        return code.lower()

    @model_validator(mode="after")
    def _room_for_a_token(self) -> Self:
        # RFC 5321 allows 64 octets before the @, and some providers hold us to it.
        if self.plus_addressing and len(self.address.partition("@")[0]) + 1 + tokens.LENGTH > 64:
            raise ValueError("address is too long to carry a token; shorten it or set plus_addressing = false")
        return self

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def domain(self) -> str:
        return self.address.partition("@")[2]

    def reply_address(self, token: str) -> str:
        return self.address.replace("@", f"+{token}@") if self.plus_addressing else self.address

    def owns(self, address: str) -> bool:
        """Whether mail for `address` is mail for the service."""
        local, _, domain = address.lower().rpartition("@")
        ours = self.address.partition("@")[0]
        return domain == self.domain and (local == ours or local.startswith(ours + "+"))


class Games(Section):
    remind: Duration = timedelta(days=1)
    deadline: Deadline = timedelta(days=3)
    mail: Literal["all", "turns"] = "all"
    max_away: Duration = timedelta(days=30)


class Limits(Section):
    invitations_sent: Count = 20
    invitations_received: Count = 10
    confirmations: Count = 50
    connections: Count = 100


class Database(Section):
    url: str = Field(default_factory=lambda: f"sqlite:///{_in_data_folder('ketchup.db')}", repr=False)

    @field_validator("url")
    @classmethod
    def _url(cls, url: str, info: ValidationInfo) -> str:
        scheme, _, rest = url.partition("://")
        if scheme in ("postgres", "postgresql", "postgresql+psycopg"):
            return f"postgresql+psycopg://{rest}"
        if scheme == "sqlite" and rest.startswith("/") and rest not in ("/", "/:memory:"):
            return f"sqlite:///{_placed(Path(rest[1:]), info)}"
        raise ValueError("it should be sqlite:///FILE or postgresql://USER@HOST/NAME")

    @property
    def file(self) -> Path | None:
        """The SQLite file; None for PostgreSQL."""
        return Path(self.url.removeprefix("sqlite:///")) if self.url.startswith("sqlite") else None


class Listen(Section):
    host: str = "127.0.0.1"
    port: Port = 8025
    protocol: Literal["smtp", "lmtp"] = "smtp"
    certificate: Existing | None = None
    key: Existing | None = None


class Account(Section):
    """How to reach a mail provider's server and sign in."""

    host: str = ""
    port: Port | None = None
    security: Security = "starttls"
    ca_file: Existing | None = None
    username: str = ""
    password: SecretStr | None = None
    password_command: str = Field(default="", repr=False)
    auth: Literal["password", "xoauth2"] = "password"

    @model_validator(mode="after")
    def _one_secret(self) -> Self:
        if self.password is not None and self.password_command:
            raise ValueError("set password or password_command, not both")
        if bool(self.username) != (self.password is not None or bool(self.password_command) or self.uses_stored_login):
            raise ValueError("a login needs a username, and a password or password_command")
        return self

    @property
    def uses_stored_login(self) -> bool:
        """Whether it signs in with the tokens that `ketchup login` keeps."""
        return bool(self.username) and self.auth == "xoauth2" and self.password is None and not self.password_command


class Imap(Account):
    host: str
    security: Security = "tls"
    username: str
    folder: str = "INBOX"
    file_into: str = "Ketch Up"
    file_sent_into: str = "Ketch Up sent"


class Send(Account):
    via: Literal["smtp", "maildir"] = Field(default_factory=lambda seen: "smtp" if seen.get("host") else "maildir")
    maildir: Place | None = None
    retry_after: Duration = timedelta(minutes=1)
    daily_cap: Count | None = None

    @model_validator(mode="after")
    def _a_relay(self) -> Self:
        if self.via == "smtp" and not self.host:
            raise ValueError('via = "smtp" needs a host')
        return self

    @property
    def reaches_players(self) -> bool:
        """False while letters go into a folder only because the host has set nothing up."""
        return self.via == "smtp" or not self.model_fields_set.isdisjoint({"via", "maildir"})

    @property
    def folder(self) -> Path:
        return self.maildir or _in_data_folder("Maildir")


class Oauth(Section):
    client_id: Line = ""
    authority: str = "https://login.microsoftonline.com/common"
    token_file: Place | None = None

    @field_validator("authority")
    @classmethod
    def _authority(cls, url: str) -> str:
        if not url.startswith("https://") or url.rstrip("/").count("/") < 3:
            raise ValueError("it should be https://HOST/TENANT")
        return url.rstrip("/")


class Web(Section):
    url: str
    host: str = "127.0.0.1"
    port: Port = 8080
    mail_after: Duration = timedelta(minutes=2)

    @field_validator("url")
    @classmethod
    def _url(cls, url: str) -> str:
        if not re.fullmatch(r"(?ai)https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w.~-]+)*/?", url):
            raise ValueError("it should be an address such as https://ketchup.example or https://club.example/play")
        parts = urlsplit(url)
        if parts.scheme != "https" and not _is_private(parts.hostname or ""):
            raise ValueError(
                "a public address must begin with https://, since links hold secrets; "
                "on a home network, give the machine's number or its .local name"
            )
        usual_port = {"https": ":443", "http": ":80"}[parts.scheme]
        return f"{parts.scheme}://{parts.netloc.lower().removesuffix(usual_port)}{parts.path.rstrip('/')}"

    @property
    def path(self) -> str:
        return urlsplit(self.url).path

    @property
    def origin(self) -> str:
        return self.url.removesuffix(self.path)

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        return host in ("localhost", "::1") or host.endswith(".localhost") or bool(re.fullmatch(r"127[\d.]+", host))

    @property
    def is_safe_on_the_way(self) -> bool:
        """Whether no network sees a request in the clear."""
        return self.url.startswith("https:") or self.is_loopback


def _is_private(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return host.rpartition(".")[2] in ("localhost", "local")


class Config(Section):
    service: Service = Field(default_factory=Service)
    games: Games = Field(default_factory=Games)
    limits: Limits = Field(default_factory=Limits)
    database: Database = Field(default_factory=Database)
    listen: Listen = Field(default_factory=Listen)
    imap: Imap | None = None
    send: Send = Field(default_factory=Send)
    oauth: Oauth = Field(default_factory=Oauth)
    web: Web | None = None
    file: Path = Field(default=Path("config.toml"), exclude=True)  # Set by `load`, and not a key.

    @property
    def folder(self) -> Path:
        return self.file.parent

    @property
    def listens(self) -> bool:
        """Whether `serve` takes mail on a port. With a mailbox it does so only if the host has set [listen] up."""
        return self.imap is None or bool(self.listen.model_fields_set)
