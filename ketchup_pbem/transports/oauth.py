"""Microsoft's sign-in: the device flow (RFC 8628) once, and then a refresh token that changes at each use."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from ketchup_pbem.config import Config
from ketchup_pbem.text import one_line
from ketchup_pbem.transports.faults import Fault

# MSAL adds offline_access, which brings the refresh token.
SCOPES = ["https://outlook.office.com/IMAP.AccessAsUser.All", "https://outlook.office.com/SMTP.Send"]
_MARGIN = 300  # Seconds before its expiry at which an access token is renewed.
_PASSING = ("temporarily_unavailable", "server_error")  # RFC 6749, 4.1.2.1


def log_in(config: Config, show: Callable[[str, str], None]) -> None:
    """Call `show` with a web address and a code, wait until the host has entered it there, and keep the tokens."""
    with _locked(config):  # Finds a folder that cannot be written to before the host has typed anything.
        pass
    with _client(config) as client:
        flow = client.initiate_device_flow(SCOPES)
        if "user_code" not in flow:
            remedy = "check oauth.client_id, and that the app allows public client flows"
            raise Fault(f"the sign-in could not begin ({_reason(flow)}); {remedy}", needs_host=True)
        show(flow["verification_uri"], flow["user_code"])
        answer = client.acquire_token_by_device_flow(flow)
    if "refresh_token" not in answer:
        raise Fault(f"the sign-in was not completed ({_reason(answer)}); run `ketchup login` again", needs_host=True)
    with _locked(config):
        _keep(config, answer)


def access_token(config: Config) -> str:
    """A valid access token, renewed if need be. Processes take turns, since a refresh token may work only once."""
    if token := _still_good(_kept(config)):
        return token
    with _locked(config):
        kept = _kept(config)
        if token := _still_good(kept):  # Another process has just renewed it.
            return token
        with _client(config) as client:
            answer = client.acquire_token_by_refresh_token(kept["refresh_token"], SCOPES)
        if "access_token" not in answer:
            lasting = answer.get("error") not in _PASSING
            remedy = "run `ketchup login`" if lasting else "we will try again"
            raise Fault(f"the sign-in could not be renewed ({_reason(answer)}); {remedy}", lasting)
        _keep(config, {"refresh_token": kept["refresh_token"], **answer})
        return str(answer["access_token"])


def distrust(config: Config, token: str) -> None:
    """A mail server has refused `token`, so the next sign-in gets a new one."""
    with _locked(config):
        if (kept := _kept(config))["access_token"] == token:
            _keep(config, kept | {"expires_in": 0})


def token_file(config: Config) -> Path:
    return config.oauth.token_file or config.folder / f"{config.service.address}.token"


def _still_good(kept: dict[str, Any]) -> str | None:
    return kept["access_token"] if 0 <= time.time() - kept["issued"] < kept["expires_in"] - _MARGIN else None


def _kept(config: Config) -> dict[str, Any]:
    file = token_file(config)
    try:
        kept = json.loads(file.read_bytes())
        tokens = {key: str(kept[key]) for key in ("access_token", "refresh_token")}
        return tokens | {key: float(kept[key]) for key in ("issued", "expires_in")}
    except FileNotFoundError:
        raise Fault("nobody has signed in to the mailbox yet; run `ketchup login`", needs_host=True) from None
    except OSError as error:
        raise Fault(f"cannot read {file} ({error.strerror}); run `ketchup login` as this user", True) from None
    except (ValueError, KeyError, TypeError):
        raise Fault(f"{file} is damaged; run `ketchup login`", needs_host=True) from None


def _keep(config: Config, answer: dict[str, Any]) -> None:
    """Replace the file in one step, so that a crash leaves the old tokens or the new."""
    kept = {key: answer[key] for key in ("access_token", "refresh_token")}
    kept |= {"issued": time.time(), "expires_in": int(answer.get("expires_in", 0))}
    draft = Path(f"{token_file(config)}.new")
    draft.unlink(missing_ok=True)
    with open(draft, "x", encoding="ascii", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        json.dump(kept, file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(token_file(config))


@contextmanager
def _locked(config: Config) -> Iterator[None]:
    file = token_file(config)
    try:
        with _library("filelock").FileLock(f"{file}.lock", timeout=90, mode=0o600):
            yield
    except TimeoutError:
        raise Fault("another process is still renewing the sign-in; we will try again") from None
    except OSError as error:
        raise Fault(f"cannot write to {file} ({error.strerror}); check oauth.token_file", True) from None


@contextmanager
def _client(config: Config) -> Iterator[Any]:
    msal, settings = _library("msal"), config.oauth
    if not settings.client_id:
        raise Fault("signing in needs your own app's id; set oauth.client_id", needs_host=True)
    try:
        # Instance discovery would ask Microsoft about an authority that the host has named themselves.
        yield msal.PublicClientApplication(
            settings.client_id, authority=settings.authority, instance_discovery=False, timeout=30
        )
    except Fault:
        raise
    except Exception as error:  # No connection, a server's error or no OAuth at all: MSAL has no one class for these.
        remedy = "check the network, and oauth.authority"
        raise Fault(f"cannot talk to {settings.authority} ({type(error).__name__}); {remedy}") from None


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        remedy = 'in the project\'s folder run: pip install ".[oauth]"'
        raise Fault(f"signing in with OAuth needs {name}; {remedy}", needs_host=True) from None


def _reason(answer: dict[str, Any]) -> str:
    return one_line(": ".join(filter(None, (answer.get("error"), answer.get("error_description")))), 160) or "no token"
