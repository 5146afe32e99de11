"""The table that the presenter shares, as one process has it. The store has it only encrypted."""

import asyncio
import json
import secrets
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ....datasets import Source
from ....engine import Refusal
from ...page.left_labs import upload_named
from ...page.opened_files import fingerprint_of
from ...page.page_state import PageState
from ...page.upload import borrowed
from ..store import Store
from . import records

if TYPE_CHECKING:
    from .encryption import KeyPair, TableKey

LARGEST_SHARED_MB = 20


@dataclass(frozen=True)
class SharedTable:
    source: Source
    fingerprint: str
    key_id: str
    key: "TableKey"

    def lend_to(self, page_state: PageState) -> bool:
        """Add the table to a page's files, and return False if it was there already."""
        files = page_state.session.files
        if is_new := not files.source(self.fingerprint):
            files.use(self.fingerprint, self.source)
        return is_new


def take_back(page_state: PageState, fingerprint: str) -> None:
    """Remove a table from a page. A page that shows it goes to the home page."""
    session = page_state.session
    link = "" if session.fingerprint == fingerprint else page_state.query
    session.files.forget(fingerprint)
    session.start_afresh()  # even a lab on other data refers to the latest file
    session.left.forget(upload_named(fingerprint))
    page_state.open_link(link)


class TableSharing:
    def __init__(self, store: Store, class_id: str) -> None:
        self._store, self._class_id = store, class_id
        self.share_id = ""
        """It is blank while no table is shared."""
        self.table: SharedTable | None = None
        """It is also None while this process waits for the key."""
        self._key_pair: KeyPair | None = None

    async def share(self, source: Source, renewed_id: str = "") -> str:
        """Share a file, and return the id of the sharing.

        No process has the key after a restart. The presenter's tab then gives the file again,
        with the id that it got before.
        """
        from .encryption import TableKey  # it is slow to import, and few classes need it

        assert isinstance(source.content, bytes)
        if len(source.content) > LARGEST_SHARED_MB * 10**6:
            raise Refusal(f"A file that you share with a class can have {LARGEST_SHARED_MB} MB.")
        about = json.dumps({"name": source.name, "is_pasted": source.is_pasted}).encode()
        key, public_key = TableKey(), self._own_keys().public_key
        content = await asyncio.to_thread(key.encrypt, about + b"\n" + source.content)
        sharing = records.Sharing(
            share_id=renewed_id or secrets.token_hex(8),
            key_id=secrets.token_hex(8),
            encrypted_keys={public_key: key.encrypted_for(public_key)},
        )
        await self._store.write(
            records.share_table, self._class_id, sharing, content, is_renewal=bool(renewed_id)
        )
        return sharing.share_id

    async def refresh(self) -> None:
        """Get the table that is shared now, and pass its key to the processes that ask for it."""
        sharing = await self._store.read(records.sharing_of, self._class_id)
        if self.table and not (sharing and sharing.key_id == self.table.key_id):
            self.table = None
        self.share_id = sharing.share_id if sharing else ""
        if not sharing:
            return
        table = self.table = self.table or await self._fetch(sharing)
        asking = [public_key for public_key, key in sharing.encrypted_keys.items() if not key]
        if table and asking:
            keys = {public_key: table.key.encrypted_for(public_key) for public_key in asking}
            await self._store.write(records.give_keys, self._class_id, sharing.key_id, keys)

    async def _fetch(self, sharing: records.Sharing) -> SharedTable | None:
        own, key_id = self._own_keys(), sharing.key_id
        if own.public_key not in sharing.encrypted_keys:
            await self._store.write(records.ask_for_key, self._class_id, key_id, own.public_key)
        if not (encrypted_key := sharing.encrypted_keys.get(own.public_key)):
            return None
        key = own.receive(encrypted_key)
        encrypted = await self._store.read(records.encrypted_table, key_id)
        return await asyncio.to_thread(_decrypted, encrypted, key_id, key) if encrypted else None

    def _own_keys(self) -> "KeyPair":
        from .encryption import KeyPair

        self._key_pair = self._key_pair or KeyPair()
        return self._key_pair


def _decrypted(encrypted: bytes, key_id: str, key: "TableKey") -> SharedTable | None:
    if not (plain := key.decrypt(encrypted)):
        return None
    first_line, _, content = plain.partition(b"\n")
    about = json.loads(first_line)
    try:
        source = borrowed(about["name"], content, is_pasted=about["is_pasted"])
    except Refusal:  # this process has no memory left for it
        return None
    return SharedTable(source, fingerprint_of(source), key_id, key)
