"""The usual providers' settings. They come from published documentation, and none has been tried live."""

from dataclasses import dataclass
from fnmatch import fnmatch

_APP_PASSWORD = "It wants an app password, made in the account's security settings, and not your usual one."
_GMAIL = (
    "It wants an app password: switch 2-Step Verification on, and make one at myaccount.google.com/apppasswords.\n"
    "Changing the account's own password revokes it."
)
_OAUTH = (
    "It takes no password: you sign in with `ketchup login`, through an app of your own.\n"
    "Register one at entra.microsoft.com, under App registrations, and allow it public client flows."
)
_SWITCH_ON = "Switch IMAP on in its settings first."


@dataclass(frozen=True)
class Provider:
    imap: str
    smtp: str
    advice: str
    domains: tuple[str, ...] = ()  # A ? stands for any one letter.
    plus_addressing: bool = False  # Where sources disagree we assume not, which always works.
    daily_cap: int | None = None  # A little under the provider's own.
    auth: str = "password"
    short_imap_login: bool = False  # Only the part before the @.
    warning: str = ""  # Why a mailbox here may not work at all


def _in_any_country(*names: str) -> tuple[str, ...]:
    return tuple(f"{name}.{ending}" for name in names for ending in ("com", "??", "co.??", "com.??"))


PROVIDERS = {
    "gmail": Provider("imap.gmail.com", "smtp.gmail.com", _GMAIL, ("gmail.com", "googlemail.com"), True, 450),
    "outlook": Provider(
        "outlook.office365.com",
        "smtp-mail.outlook.com",
        f"{_SWITCH_ON} {_OAUTH}",
        (*_in_any_country("outlook", "hotmail", "live"), "msn.com"),
        plus_addressing=True,
        daily_cap=250,
        warning="A plain Outlook.com account may not work. It cannot register the app that we need, which takes an\n"
        "Azure subscription, and Microsoft refuses SMTP for many new mailboxes. Another provider is easier.",
        auth="xoauth2",
    ),
    "microsoft365": Provider(
        "outlook.office365.com",
        "smtp.office365.com",
        f"An administrator must allow SMTP AUTH for the mailbox, which security defaults forbid.\n{_OAUTH}",
        plus_addressing=True,
        auth="xoauth2",
    ),
    "fastmail": Provider(
        "imap.fastmail.com",
        "smtp.fastmail.com:465",
        _APP_PASSWORD,
        ("fastmail.com", "fastmail.fm"),
        True,
        warning="Fastmail's Basic plan has no IMAP, and will not work. You need Standard or above.",
    ),
    "icloud": Provider(
        "imap.mail.me.com",
        "smtp.mail.me.com",
        _APP_PASSWORD,
        ("icloud.com", "me.com", "mac.com"),
        daily_cap=900,
        short_imap_login=True,
    ),
    "yahoo": Provider(
        "imap.mail.yahoo.com",
        "smtp.mail.yahoo.com:465",
        _APP_PASSWORD,
        ("yahoo.com", "yahoo.??", "yahoo.co.uk", "yahoo.co.in", "yahoo.com.??", "ymail.com", "rocketmail.com"),
        daily_cap=450,
    ),
    "gmx": Provider("imap.gmx.net", "mail.gmx.net", _SWITCH_ON, ("gmx.net", "gmx.de", "gmx.at", "gmx.ch")),
    "gmx.com": Provider("imap.gmx.com", "mail.gmx.com", _SWITCH_ON, ("gmx.com",)),
    "web.de": Provider(
        "imap.web.de",
        "smtp.web.de",
        f'{_SWITCH_ON} Switch off its "3-Wege-Spamschutz", which files replies under "Unbekannt".',
        ("web.de", "email.de"),
    ),
    "aol": Provider("imap.aol.com", "smtp.aol.com:465", _APP_PASSWORD, _in_any_country("aol"), daily_cap=450),
    "posteo": Provider(
        "posteo.de", "posteo.de", _APP_PASSWORD, (*_in_any_country("posteo"), "posteo.net", "posteo.org")
    ),
}


def guess(address: str) -> str | None:
    domain = address.rpartition("@")[2]
    known = ((name, pattern) for name, provider in PROVIDERS.items() for pattern in provider.domains)
    return next((name for name, pattern in known if fnmatch(domain, pattern)), None)
