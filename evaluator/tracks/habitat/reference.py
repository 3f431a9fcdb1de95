"""The fixed programs, as canonical JSON. The order of conditions changes their cost."""

from evaluator.documents import canonical

_Fields = dict[str, object]


def _rule(*parts: _Fields, remember: tuple[int, int] | None = None) -> _Fields:
    """A rule from its conditions and then its action."""
    write = remember and {"slot": remember[0], "value": remember[1]}
    return {"when": parts[:-1], "action": parts[-1], "remember": write}


def _program(*rules: _Fields) -> str:
    return canonical({"rules": rules}).decode()


def _a(kind: str, **fields: object) -> _Fields:
    return {"kind": kind, **fields}


_WAIT = _rule(_a("wait"))
_DROP = _rule(_a("at_receiver", value=True), _a("carrying", value=True), _a("drop"))
_PICKUP = _rule(_a("at_source", value=True), _a("carrying", value=False), _a("pickup"))
_TAKE = _rule(
    _a("has_message", port=0, value=True), _a("take_message", port=0, slot=0), remember=(1, 1)
)
_HAS_TAKEN = _a("memory", slot=1, value=1)
_TAKEN_BIT = _a("memory", slot=0)

IDLE = _program(_WAIT)
RESILIENT = _program(
    _DROP,
    _PICKUP,
    *(
        _rule(_a("blocked", direction=way, value=False), _a("move", direction=way))
        for way in ("right", "forward", "left", "back")
    ),
)
COMPACT = _program(
    _DROP,
    _PICKUP,
    _rule(_a("blocked", direction="forward", value=True), _a("turn", direction="back")),
    _rule(_a("move", direction="forward")),
)
RELAY = _program(_TAKE, _rule(_HAS_TAKEN, _a("send", port=0, bit=_TAKEN_BIT)), _WAIT)
KEEPER = _program(
    _rule(_HAS_TAKEN, _a("route", valve=30, bit=_TAKEN_BIT), remember=(1, 0)), _TAKE, _WAIT
)
