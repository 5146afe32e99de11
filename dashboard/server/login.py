"""Panel's login options. Left to itself, Panel drops some of them, and then lets everyone in."""

import hashlib
import json
import os
import secrets
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import panel as pn
from bokeh.server.auth_provider import AuthProvider, NullAuth
from panel.auth import AUTH_PROVIDERS, BasicAuthProvider, OAuthProvider

from ... import assets
from ...engine import Refusal
from ...engine.errors import quoted

_FROM_THE_ENVIRONMENT = (
    *("basic_auth", "cookie_secret"),
    *("oauth_provider", "oauth_key", "oauth_secret", "oauth_encryption_key"),
)
_TEMPLATES = ("login_template", "logout_template", "oauth_error_template")
_ENDPOINTS = ("login_endpoint", "logout_endpoint")
_WITHOUT_A_CLIENT_SECRET = ("auth_code", "pam", "password")


def login_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """Check the options that were given or are in Panel's variables, and fill in the rest."""
    # Panel's own reading of its variables turns a password into lower case.
    variables = {name: os.environ.get(f"PANEL_{name.upper()}") for name in _FROM_THE_ENVIRONMENT}
    found: dict[str, Any] = {name: value for name, value in variables.items() if value}
    found |= given
    for name, value in found.items():
        if value == "":
            raise Refusal(f"{_option(name)} is empty. Give it a value, or leave it out.")
        if name in _TEMPLATES and not os.path.isfile(value):
            raise Refusal(f"{_option(name)} must be a file, but “{value}” is not one.")
    oauth = [name for name in found if name.startswith("oauth_")]
    if oauth and "basic_auth" in found:
        raise Refusal(f"Give either --basic-auth or {_option(oauth[0])}, not both.")
    if oauth and "oauth_provider" not in found:
        raise Refusal(
            f"{_option(oauth[0])} needs --oauth-provider. Without it, nobody would be asked to "
            "log in."
        )
    if oauth and found["oauth_provider"].lower() not in AUTH_PROVIDERS:
        known, provider = ", ".join(AUTH_PROVIDERS), quoted(found["oauth_provider"])
        raise Refusal(f"--oauth-provider must be one of {known}, not {provider}.")
    if key := found.get("oauth_encryption_key"):
        _token_cipher(key)
    pages = dict.fromkeys(_TEMPLATES, str(files(assets) / "login.html"))
    return pages | found | {"cookie_secret": _cookie_secret(found)}


def auth_provider(options: Mapping[str, Any]) -> AuthProvider:
    """Configure Panel in this process, from the result of `login_options`."""
    # Panel prefers this variable to its own setting, and must use the secret that signs.
    os.environ["PANEL_COOKIE_SECRET"] = options["cookie_secret"]
    for name, value in options.items():
        if name not in (*_TEMPLATES, *_ENDPOINTS, "use_xheaders", "oauth_encryption_key"):
            setattr(pn.config, name, value.lower() if name == "oauth_provider" else value)
    if key := options.get("oauth_encryption_key"):
        pn.state.encryption = _token_cipher(key)
    if not options.keys() & {"basic_auth", "oauth_provider"}:
        return NullAuth()
    kind = BasicAuthProvider if "basic_auth" in options else OAuthProvider
    return kind(
        login_template=options["login_template"],
        logout_template=options["logout_template"],
        error_template=options["oauth_error_template"],
        **{name: "/" + options[name].lstrip("/") for name in _ENDPOINTS if name in options},
    )


def _cookie_secret(options: Mapping[str, Any]) -> str:
    """Derive the key that signs logins, so that they outlast a restart but not their password."""
    given: str = options.get("cookie_secret", "")
    if "basic_auth" in options:
        credentials = _passwords(options["basic_auth"])
    elif given:
        return given
    elif options.get("oauth_provider", "").lower() in _WITHOUT_A_CLIENT_SECRET:
        credentials = ""
    else:
        credentials = options.get("oauth_secret", "")
    if not credentials:
        return secrets.token_urlsafe(32)
    # A slow hash, so that a stolen cookie is of little help in guessing the password.
    salt = f"smoothlab login {given}".encode()
    return hashlib.pbkdf2_hmac("sha256", credentials.encode(), salt, 600_000).hex()


def _passwords(basic_auth: str) -> str:
    """Return the one password, or the content of the file of names and passwords."""
    if not os.path.isfile(basic_auth):
        return basic_auth
    try:
        return json.dumps(json.loads(Path(basic_auth).read_text("utf-8")), sort_keys=True)
    except (OSError, ValueError):
        raise Refusal(f"--basic-auth names “{basic_auth}”, which cannot be read as JSON.") from None


def _token_cipher(key: str) -> Any:
    try:
        from cryptography.fernet import Fernet

        return Fernet(key)
    except ImportError:
        raise Refusal(
            "--oauth-encryption-key needs the cryptography package. Run `pip install cryptography`."
        ) from None
    except ValueError:
        raise Refusal(
            "--oauth-encryption-key is not a valid key. Run `panel oauth-secret` to make one."
        ) from None


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"
