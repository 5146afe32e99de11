"""Encrypts a shared table, and the links about it, under a key that exists only in memory.

Workers and servers can reach each other only through the store, which is on a disk. So each
process makes a key pair for itself, and stores the public half. A process that has the table's key
then encrypts that key for the others, with HPKE (RFC 9180). The data are encrypted with Fernet.
"""

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_128_GCM)


class TableKey:
    """The key of one shared table. Without a `secret`, a new key is made."""

    def __init__(self, secret: bytes | None = None) -> None:
        self._secret = secret or Fernet.generate_key()
        self._fernet = Fernet(self._secret)

    def encrypt(self, content: bytes) -> bytes:
        return self._fernet.encrypt(content)

    def decrypt(self, encrypted: bytes) -> bytes | None:
        """Return the content, or None if another key encrypted it."""
        try:
            return self._fernet.decrypt(encrypted)
        except InvalidToken:
            return None

    def encrypted_for(self, public_key: str) -> bytes:
        """Return this key in a form that only the owner of a `KeyPair` can read."""
        recipient = X25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
        return _SUITE.encrypt(self._secret, recipient)


class KeyPair:
    """With this, one process receives the key of a table."""

    def __init__(self) -> None:
        self._private_key = X25519PrivateKey.generate()
        self.public_key = self._private_key.public_key().public_bytes_raw().hex()

    def receive(self, encrypted: bytes) -> TableKey:
        return TableKey(_SUITE.decrypt(encrypted, self._private_key))
