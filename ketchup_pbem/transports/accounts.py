"""What signing in to a provider needs, for IMAP and SMTP alike."""

import ssl
import subprocess

from ketchup_pbem.config import Account, Config
from ketchup_pbem.text import one_line
from ketchup_pbem.transports import oauth
from ketchup_pbem.transports.faults import Fault

TIMEOUT = 30
_NO_PASSWORDS = "Microsoft takes no passwords any more: run `ketchup init` and `ketchup login`"
# What Microsoft says when the credentials are not the trouble, and what helps. The first match wins.
_MICROSOFT_ADVICE = {
    "basic authentication is disabled": _NO_PASSWORDS,
    "security defaults": "an administrator must switch security defaults off, since they forbid SMTP AUTH",
    "smtpclientauthentication": "SMTP is off for this mailbox: have Authenticated SMTP switched on in its settings",
    "5.7.139": "Microsoft bars this way in: have Authenticated SMTP switched on, and use `ketchup login`",
    "authenticated but not connected": "switch IMAP on for this mailbox, and check that it is the one that signed in",
}


def secret(account: Account, section: str, config: Config) -> str:
    """The password or token. A command is run at each sign-in, since tokens expire."""
    if account.password is not None:
        return account.password.get_secret_value()
    if account.uses_stored_login:
        return oauth.access_token(config)
    try:
        done = subprocess.run(
            account.password_command,
            shell=True,
            cwd=config.folder,
            capture_output=True,
            stdin=subprocess.DEVNULL,
            timeout=60,
        )
    except subprocess.TimeoutExpired:
        raise Fault(f"{section}.password_command took over a minute; run it by hand to see why") from None
    lines = done.stdout.decode(errors="replace").splitlines()
    if done.returncode or not lines:
        # Not its output, which may be secret. A token command fails offline too, so this may pass.
        raise Fault(f"{section}.password_command gave nothing (exit {done.returncode}); run it by hand to see why")
    return lines[0]


def tls_context(account: Account) -> ssl.SSLContext:
    """smtplib and imaplib check no certificate unless they are given a context."""
    if account.ca_file is None:
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Python on macOS has no certificates of its own.
    try:
        return ssl.create_default_context(cafile=account.ca_file)
    except OSError:
        raise Fault(f"{account.ca_file} holds no certificate; ca_file must be in PEM format", needs_host=True) from None


def connection_fault(error: Exception, section: str, account: Account, port: int) -> Fault:
    host = account.host
    if isinstance(error, ssl.SSLCertVerificationError):  # A hotel's Wi-Fi causes this too, so it may pass.
        remedy = f"check {section}.host, or name your own CA in {section}.ca_file"
        if account.ca_file:
            remedy = (
                f"check {section}.host, and that {account.ca_file} is the CA that signed it; "
                "from Python 3.13 on, a CA needs a key usage extension"
            )
        return Fault(f"the certificate of {host} is not trusted ({error.verify_message}); {remedy}")
    if isinstance(error, ssl.SSLError) and getattr(error, "reason", None) == "WRONG_VERSION_NUMBER":
        return Fault(f'{host}:{port} does not begin with TLS; check {section}.port, or set security = "starttls"')
    reason = one_line(getattr(error, "strerror", None) or str(error) or type(error).__name__, 120)
    if helps := advice(str(error)):  # Exchange says it after the login, in answer to whatever comes next.
        return Fault(f"{host} will not serve this account ({reason}); {helps}", needs_host=True)
    return Fault(f"cannot talk to {host}:{port} ({reason}); check the network, and [{section}] host, port and security")


def busy_fault(said: str, password: str, account: Account) -> Fault:
    """A login that is refused for now, whatever the password."""
    said = said.replace(password, "…") if password else said
    return Fault(f"{account.host} takes no login just now ({one_line(said, 120)}); we will try again")


def login_fault(said: str, password: str, section: str, account: Account, config: Config) -> Fault:
    """The refusal of a login, with its remedy and without the secret. A stored access token is not used again."""
    said = said.replace(password, "…") if password else said
    remedy = f"check the username and password in [{section}]: many providers want an app password"
    if account.uses_stored_login:
        oauth.distrust(config, password)
        remedy = f"run `ketchup login`, and sign in as {account.username}"
    elif account.auth == "xoauth2":
        remedy = f"check the username, and that {section}.password_command prints a fresh access token"
    elif account.host.lower().endswith((".office365.com", ".outlook.com")):  # Its IMAP only says "LOGIN failed".
        remedy = _NO_PASSWORDS
    elif account.host.lower().endswith(".gmail.com"):
        remedy = "make a new app password at myaccount.google.com/apppasswords; a change of password revokes the old"
    remedy = advice(said) or remedy
    return Fault(f"{account.host} refused the login of {account.username} ({one_line(said, 120)}); {remedy}", True)


def advice(said: str) -> str | None:
    """The remedy for an answer that a new password would not mend."""
    return next((remedy for words, remedy in _MICROSOFT_ADVICE.items() if words in said.lower()), None)
