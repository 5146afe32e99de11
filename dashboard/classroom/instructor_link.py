"""The private link, as the commands print it."""

import os
import secrets
from contextlib import closing, suppress

from .location import StoreLocation


def new_key() -> str:
    return secrets.token_urlsafe(24)


def instructor_link(address: str, key: str) -> str:
    """Put the key in the fragment, which a browser sends to no server, proxy or other site."""
    return f"{address}?instructor#key={key}"


def key_at_start(location: StoreLocation) -> str:
    """Return the store's key, or else a provisional one. This creates nothing."""
    if location.path and not os.path.exists(location.path):
        return new_key()
    from . import keys
    from .store import NothingStored, Store

    with closing(Store(location)) as store, suppress(NothingStored):
        return store.read_now(keys.stored_key) or new_key()
    return new_key()


def lasting_key(location: StoreLocation, *, replaces: bool) -> str:
    """Return the store's key. If there is none, or if it `replaces` that, store a new one."""
    from . import keys
    from .store import Store

    with closing(Store(location)) as store:
        store.open(creates=True)
        if not replaces and (key := store.read_now(keys.stored_key)):
            return key
        key, save = new_key(), keys.replace if replaces else keys.keep
        store.write_now(save, key)
        return key
