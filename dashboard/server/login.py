"""Panel's login options. Left to itself, `panel.serve` drops some, and then lets everyone in."""

import secrets
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import panel as pn

from ... import assets
from ...engine import Refusal

_FROM_THE_ENVIRONMENT = ("basic_auth", "oauth_provider", "oauth_encryption_key", "cookie_secret")


def login_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """For `panel.serve`, from those given and from Panel's environment variables."""
    found = {name: value for name in _FROM_THE_ENVIRONMENT if (value := getattr(pn.config, name))}
    found |= given
    for name, value in found.items():
        if value == "":
            raise Refusal(f"{_option(name)} is empty. Give it a value, or leave it out.")
    oauth = [name for name in found if name.startswith("oauth_")]
    if oauth and "basic_auth" in found:
        raise Refusal(f"Give either --basic-auth or {_option(oauth[0])}, not both.")
    if oauth and "oauth_provider" not in found:
        raise Refusal(f"{_option(oauth[0])} needs --oauth-provider, or nobody is asked to log in.")
    if key := found.get("oauth_encryption_key"):
        _encrypt_tokens(key)
    page = str(files(assets) / "login.html")
    # The secret is made before the workers are, so that a login holds in all of them.
    secret = secrets.token_urlsafe(32)
    return {"cookie_secret": secret, "login_template": page, "logout_template": page} | found


def _encrypt_tokens(key: str) -> None:
    try:
        from cryptography.fernet import Fernet

        pn.state.encryption = Fernet(key)
    except ImportError:
        raise Refusal("--oauth-encryption-key needs `pip install cryptography`.") from None
    except ValueError:
        raise Refusal("--oauth-encryption-key is no key. `panel oauth-secret` makes one.") from None


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"
