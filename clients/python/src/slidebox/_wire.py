"""MessagePack-RPC: calls to bytes, and bytes to replies."""
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import msgpack
import numpy as np

from ._errors import Error

T = TypeVar("T")

# Both are well past the server's limits. msgpack allocates an array on its header alone.
_MAX_BUFFERED_BYTES = 2**30
_MAX_ARRAY_LENGTH = 2**24

#: The id of `auth`, and of a refusal of the whole connection. Calls take the ids from 1 up.
CONNECTION_ID = 0


class _Kind:
    CALL, REPLY, NOTIFICATION = 0, 1, 2


@dataclass(frozen=True)
class Call(Generic[T]):
    method: str
    arguments: dict[str, object]
    #: Turns the decoded result into what the caller gets.
    read: Callable[[Any], T]


class Reply(NamedTuple):
    msgid: int
    error: Error | None
    result: object


def _plain(value: object) -> object:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, Set) and all(isinstance(name, str) for name in value):
        return list(value)
    raise TypeError(f"a call cannot hold a {type(value).__name__}")


class Encoder:
    def __init__(self) -> None:
        self._packer = msgpack.Packer(default=_plain)

    def encode(self, msgid: int, method: str, arguments: dict[str, object]) -> bytes:
        data: bytes = self._packer.pack([_Kind.CALL, msgid, method, [arguments]])
        return data


def decode_call(data: bytes) -> tuple[str, dict[str, Any]]:
    """The method and the arguments, as they were when the call was encoded."""
    _, _, method, [arguments] = msgpack.unpackb(data, strict_map_key=False)
    return method, arguments


class Decoder:
    """Reads the replies of one connection."""

    def __init__(self) -> None:
        self._unpacker = msgpack.Unpacker(
            max_buffer_size=_MAX_BUFFERED_BYTES, max_array_len=_MAX_ARRAY_LENGTH
        )

    def feed(self, data: bytes | memoryview) -> Iterator[Reply]:
        """Gives the replies that `data` completes. Raises ValueError on a wrong stream."""
        try:
            self._unpacker.feed(data)
        except msgpack.BufferFull:
            raise ValueError("a reply is too long") from None
        for message in self._unpacker:
            match message:
                case [_Kind.REPLY, int(msgid), None, result]:
                    yield Reply(msgid, None, result)
                case [_Kind.REPLY, int(msgid), {"code": code, "message": text}, _]:
                    yield Reply(msgid, Error(code, text), None)
                case [_Kind.NOTIFICATION, "refused", [{"code": "busy", "message": text}]]:
                    yield Reply(CONNECTION_ID, Error("busy", text), None)
                case [_Kind.NOTIFICATION, _, _]:
                    pass
                case _:
                    raise ValueError("a message is not a reply")
