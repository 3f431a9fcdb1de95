"""A season's salt and signing key, both derived from the repository's one secret."""

from dataclasses import dataclass, field

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF


@dataclass(frozen=True)
class SeasonKeys:
    """The salt is revealed in the end; the signing key never is. Neither tells of the other."""

    salt: bytes = field(repr=False)
    signing_key: Ed25519PrivateKey = field(repr=False)

    @classmethod
    def derive(cls, secret: bytes, season: str, nonce: str) -> "SeasonKeys":
        def expand(purpose: str) -> bytes:
            info = f"season-evaluator-v1 {purpose} {season}".encode()
            return HKDF(SHA256(), 32, salt=bytes.fromhex(nonce), info=info).derive(secret)

        return cls(expand("salt"), Ed25519PrivateKey.from_private_bytes(expand("signing-key")))

    @property
    def public_key(self) -> str:
        return self.signing_key.public_key().public_bytes_raw().hex()

    def sign(self, message: bytes) -> str:
        return self.signing_key.sign(message).hex()


def is_signed(public_key: str, message: bytes, signature: str) -> bool:
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
    try:
        key.verify(bytes.fromhex(signature), message)
    except InvalidSignature:
        return False
    return True
