import hmac

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given
from hypothesis import strategies as st

from evaluator.contest.keys import SeasonKeys, is_signed

keys32 = st.binary(min_size=32, max_size=32)


def hkdf(secret, nonce, info):
    """One block of RFC 5869."""
    return hmac.digest(hmac.digest(nonce, secret, "sha256"), info + b"\x01", "sha256")


@given(keys32, keys32)
def test_both_keys_are_as_the_manual_derives_them(secret, nonce):
    keys = SeasonKeys.derive(secret, "season-0007", nonce.hex())
    assert keys.salt == hkdf(secret, nonce, b"season-evaluator-v1 salt season-0007")
    seed = hkdf(secret, nonce, b"season-evaluator-v1 signing-key season-0007")
    assert keys.signing_key.private_bytes_raw() == seed


def test_a_revealed_salt_is_no_key_and_tells_of_no_other_season():
    keys = [
        SeasonKeys.derive(secret, season, nonce * 32)
        for secret in (bytes(32), bytes(range(32)))
        for season in ("season-0001", "season-0002")
        for nonce in ("00", "01")
    ]
    assert len({it.salt for it in keys} | {it.signing_key.private_bytes_raw() for it in keys}) == 16
    forged = Ed25519PrivateKey.from_private_bytes(keys[0].salt).sign(b"a line").hex()
    assert not is_signed(keys[0].public_key, b"a line", forged)
    assert is_signed(keys[0].public_key, b"a line", keys[0].sign(b"a line"))


def test_keys_do_not_show_in_a_traceback():
    assert repr(SeasonKeys.derive(bytes(32), "season-0001", "00" * 32)) == "SeasonKeys()"
