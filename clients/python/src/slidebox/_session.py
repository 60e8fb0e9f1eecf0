"""What both clients decide, without I/O: when to connect, what to send and when to give up."""
import math
import os
import re
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, Protocol, TypeVar

from ._errors import Disconnected, Error, Timeout
from ._methods import Methods
from ._split import LIMITS, Map, Plan, has_too_many, in_pieces, is_divisible
from ._wire import CONNECTION_ID, Call, Decoder, Encoder, Reply, decode_call

_HOST_AND_PORT = re.compile(r"(?:\[([^][]+)\]|([^][:/\s]+)):([0-9]{1,5})")
# The back-off in seconds, once every address has failed. It is short, since a restart is quick.
_PAUSES = (0.02, 0.04, 0.08, 0.16, 0.32)
# MessagePack-RPC's ids have 32 bits.
_LAST_ID = 2**32 - 1
# What reading a result of the wrong shape raises.
_MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError)


@dataclass(frozen=True)
class Address:
    text: str
    #: A Unix socket's path, or a host and a port.
    target: str | tuple[str, int]


def parse_address(text: str) -> Address:
    if text.startswith("unix:") and text != "unix:":
        return Address(text, text.removeprefix("unix:"))
    found = _HOST_AND_PORT.fullmatch(text)
    if not found or not 0 < int(found[3]) < 2**16:
        raise Error("bad_address", f"{text!r} is not HOST:PORT, [IPV6]:PORT or unix:PATH")
    return Address(text, (found[1] or found[2], int(found[3])))


class Link(Protocol):
    """One connection at a time. It reports to the session's `opened`, `received` and `lost`."""

    session: "Session"

    def open(self, address: Address, timeout: float) -> None:
        ...

    def write(self, data: bytes) -> None:
        ...

    def close(self) -> None:
        """Discards the connection, which then reports nothing more."""


class Promise(Protocol):
    """Where a call's outcome goes, in the manner of a future."""

    def done(self) -> bool:
        ...

    def set_result(self, result: Any, /) -> None:
        ...

    def set_exception(self, error: Error, /) -> None:
        ...


class _State(Enum):
    DOWN = auto()
    OPENING = auto()
    AUTHENTICATING = auto()
    READY = auto()
    LEAVING = auto()  # The server is busy: send no more, and close once it owes no reply.
    CLOSED = auto()


@dataclass
class _Pending:
    data: bytes
    read: Callable[[Any], object]
    promise: Promise
    started: float
    sends: int = 0


class _Pieces:
    """Sends a plan's calls one after another, as the promise of each."""

    def __init__(self, session: "Session", method: str, plan: Plan, whole: _Pending) -> None:
        self._session, self._method, self._plan, self._whole = session, method, plan, whole
        self._resume(lambda: next(plan))

    def done(self) -> bool:
        return self._whole.promise.done()

    def set_result(self, result: Map) -> None:
        self._resume(lambda: self._plan.send(result))

    def set_exception(self, error: Error) -> None:
        self._resume(lambda: self._plan.throw(error))

    def _resume(self, step: Callable[[], Map]) -> None:
        try:
            try:
                piece = step()
            except StopIteration as end:
                return self._whole.promise.set_result(self._whole.read(end.value))
            self._session.submit(Call(self._method, piece, lambda result: result), self)
        except Error as error:
            self._whole.promise.set_exception(error)
        except _MISSHAPEN as fault:
            self._whole.promise.set_exception(_bad_reply(fault))


def _bad_reply(fault: Exception) -> Error:
    return Error("bad_reply", f"a result is misshapen: {fault!r}")


class Session:
    """The client calls `advance` after anything has happened, and at the time that it names."""

    def __init__(
        self,
        link: Link,
        addresses: str | Sequence[str],
        token: str | None,
        timeout: float,
        connect_timeout: float,
        max_resends: int,
        retry_busy: bool,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        texts = [addresses] if isinstance(addresses, str) else addresses
        if not texts:
            raise Error("bad_address", "the list of addresses is empty")
        if not (timeout > 0 and connect_timeout > 0 and max_resends >= 0):
            raise ValueError("timeouts must be above 0, and max_resends at least 0")
        self._addresses = [parse_address(text) for text in texts]
        self._link, self._clock = link, clock
        self._token = os.environ.get("SLIDEBOX_TOKEN") if token is None else token
        self._timeout, self._connect_timeout = timeout, connect_timeout
        self._max_resends, self._retry_busy = max_resends, retry_busy
        self._encoder, self._decoder = Encoder(), Decoder()
        self._state = _State.DOWN
        self._pending: OrderedDict[int, _Pending] = OrderedDict()  # The oldest is first.
        self._unsent: list[int] = []
        self._last_id = 0
        self._failures = 0  # Connections lost since the last reply.
        self._cause: Error | None = None  # The error of the last such connection.
        self._replies_owed = 0  # Calls written to this connection, less the replies read from it.
        self._busy = Error("busy", "")  # The last `busy` answer, which came at `_busy_at`.
        self._ever_reached = False
        self._open_at = self._last_read_at = self._busy_at = -math.inf

    @property
    def ready(self) -> bool:
        return self._state is _State.READY

    @property
    def _connected(self) -> bool:
        return self._state in (_State.AUTHENTICATING, _State.READY, _State.LEAVING)

    def submit(self, call: Call[Any], promise: Promise) -> int:
        if self._state is _State.CLOSED:
            raise Error("closed", "the client is closed")
        msgid = self._last_id = self._last_id % _LAST_ID + 1
        data = self._encoder.encode(msgid, call.method, call.arguments)
        pending = _Pending(data, call.read, promise, self._clock())
        # A row takes at least a byte, so a short call needs no counting.
        is_too_large = len(data) > LIMITS["call_bytes"] or (
            len(data) > LIMITS["rows"] and has_too_many(call.method, call.arguments)
        )
        if not (is_too_large and self._divide(pending)):
            self._pending[msgid] = pending
            self._unsent.append(msgid)
        return msgid

    def forget(self, msgid: int) -> None:
        """Nobody waits for this call any more."""
        self._pending.pop(msgid, None)

    def advance(self) -> float | None:
        """Does what is due. Gives the seconds until more is, or None if no call is pending."""
        self._expire()
        if self._state is _State.LEAVING and self._replies_owed <= 0:
            self._drop(self._busy, worth_waiting=True)
        if self._pending and self._state is _State.DOWN and self._clock() >= self._open_at:
            self._state = _State.OPENING
            left = self._deadline() - self._clock()
            self._link.open(self._addresses[0], max(min(self._connect_timeout, left), _PAUSES[0]))
        if self._state is _State.READY and self._unsent:
            self._flush()
        if not self._pending:
            return None
        open_at = self._open_at if self._state is _State.DOWN else math.inf
        return max(min(self._deadline(), open_at) - self._clock(), 0)

    def close(self) -> None:
        self._state = _State.CLOSED
        self._link.close()
        self._fail_all(Error("closed", "the client was closed before the reply came"))

    # What the link reports

    def opened(self) -> None:
        self._decoder = Decoder()
        if not self._token:
            self._become_ready()
        else:
            self._state = _State.AUTHENTICATING
            self._link.write(self._encoder.encode(CONNECTION_ID, "auth", {"token": self._token}))

    def received(self, data: bytes | memoryview) -> None:
        self._last_read_at = self._clock()
        try:
            for reply in self._decoder.feed(data):
                if self._connected:
                    self._take(reply)
        except ValueError:
            self.lost(
                "its reply is not MessagePack-RPC; is it a slidebox server?",
                "bad_reply",
            )

    def lost(self, reason: object, code: str = "disconnected") -> None:
        self._drop(Disconnected(code, f"{self._addresses[0].text}: {reason}"), self._ever_reached)

    # Calls

    def _flush(self) -> None:
        calls = [self._pending[msgid] for msgid in self._unsent if msgid in self._pending]
        self._unsent = []
        for call in calls:
            call.sends += 1
        self._replies_owed += len(calls)
        self._link.write(b"".join([call.data for call in calls]))

    def _take(self, reply: Reply) -> None:
        self._replies_owed -= reply.msgid != CONNECTION_ID
        if reply.error and reply.error.code == "busy" and self._retry_busy:
            self._state, self._ever_reached = _State.LEAVING, True
            self._busy, self._busy_at = reply.error, self._clock()
        elif self._state is _State.AUTHENTICATING:
            self._answer_auth(reply)
        else:
            self._answer(reply)
            if not self._is_held_up():
                self._failures, self._cause = 0, None

    def _is_held_up(self) -> bool:
        """Whether a server has answered `busy` since the oldest pending call began."""
        return bool(self._pending) and next(iter(self._pending.values())).started <= self._busy_at

    def _answer(self, reply: Reply) -> None:
        call = self._pending.get(reply.msgid)
        if call is None or call.promise.done():
            return
        if reply.error and reply.error.code == "too_large" and self._divide(call):
            return self.forget(reply.msgid)
        if reply.error:
            return self._fail(reply.msgid, reply.error)
        try:
            result = call.read(reply.result)
        except _MISSHAPEN as fault:
            return self._fail(reply.msgid, _bad_reply(fault))
        self._pending.pop(reply.msgid).promise.set_result(result)

    def _divide(self, call: _Pending) -> bool:
        """Has a call that is too large sent in pieces, if it can be."""
        method, arguments = decode_call(call.data)
        if not is_divisible(method, arguments):
            return False
        _Pieces(self, method, in_pieces(method, arguments), call)
        return True

    def _fail(self, msgid: int, error: Error) -> None:
        promise = self._pending.pop(msgid).promise
        if not promise.done():
            # An exception gathers the traceback of each raise, so calls do not share one.
            promise.set_exception(type(error)(error.code, error.message))

    def _fail_all(self, error: Error) -> None:
        for msgid in list(self._pending):
            self._fail(msgid, error)
        self._unsent = []

    def _deadline(self) -> float:
        return next(iter(self._pending.values())).started + self._timeout

    def _expire(self) -> None:
        silent = False
        while self._pending and self._deadline() <= self._clock():
            msgid, call = next(iter(self._pending.items()))
            silent |= self._connected and self._last_read_at < call.started
            late = Timeout("timeout", f"no reply came within {self._timeout:g} s")
            error = late if self._connected else self._cause or late
            self._fail(msgid, self._busy if self._is_held_up() else error)
        if silent:
            self.lost(f"it said nothing for {self._timeout:g} s")

    # Connections

    def _become_ready(self) -> None:
        self._state, self._ever_reached = _State.READY, True

    def _answer_auth(self, reply: Reply) -> None:
        if reply.error:
            self._drop(reply.error, worth_waiting=False)
        else:
            self._become_ready()

    def _drop(self, cause: Error, worth_waiting: bool) -> None:
        """Turns to the next address. Unless it is worth waiting, each gets only one try."""
        self._link.close()
        was_busy = self._state is _State.LEAVING
        self._state, self._cause, self._replies_owed = _State.DOWN, cause, 0
        self._addresses.append(self._addresses.pop(0))
        self._failures += 1
        for msgid, call in list(self._pending.items()):
            if was_busy:
                call.sends = 0  # Only the timeout bounds the tries at a busy server.
            elif call.sends > self._max_resends:
                self._fail(msgid, cause)
        self._unsent = list(self._pending)
        if not worth_waiting and self._failures >= len(self._addresses):
            self._fail_all(cause)
            self._failures = 0
        self._open_at = self._clock() + self._pause()

    def _pause(self) -> float:
        extra_tries = self._failures - len(self._addresses) - 1
        return _PAUSES[min(extra_tries, len(_PAUSES) - 1)] if extra_tries >= 0 else 0


L = TypeVar("L", bound=Link)


class BaseClient(Methods, Generic[L]):
    _link_type: type[L]

    def __init__(
        self,
        address: str | Sequence[str] = "127.0.0.1:7450",
        *,
        token: str | None = None,
        timeout: float = 5.0,
        connect_timeout: float = 1.0,
        max_resends: int = 5,
        retry_busy: bool = True,
    ) -> None:
        self._link = self._link_type()
        self._link.session = Session(
            self._link, address, token, timeout, connect_timeout, max_resends, retry_busy
        )
