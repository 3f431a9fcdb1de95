"""A list of logins, as a person saves it."""


def read_roster(data: bytes) -> list[str]:
    return data.decode("utf-8-sig").split()
