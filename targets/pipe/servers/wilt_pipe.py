"""Serves a Python filter to wilt, over its pipe protocol. Import this file, or copy it.

    class Mine:
        def __init__(self, capacity: int, rate: float, seed: bytes): ...  # ValueError refuses
        def insert(self, key: bytes) -> None: ...                         # False refuses
        def contains(self, key: bytes) -> bool: ...

    serve(Mine)

Further methods unlock checks: rate(), seal(), remove(key), clear(), count(), rebuild(), save(),
merge(other), locate(key), craft(like, place, nonce), storage_reads(key), and the static
load(data, seed). So do the class attributes `promises` and `key_size`. A filter of strings promises
TEXT, and calls key.decode(). The class method configure(name, value) takes each --set, as two
strings, and returns whether it understood.
"""

import os
from inspect import isfunction, signature
from itertools import accumulate, takewhile
from struct import pack, unpack, unpack_from
from traceback import print_exc
from typing import Any, Callable

KEYED, GROWS, SLOTS, TEXT = 1, 8, 16, 64  # for `promises`
OUT_OF_MEMORY = 12  # the exit status that tells wilt so
OPTIONAL = dict(rate="p", seal="b", remove="r", clear="z", save="s", load="l", merge="m",
                locate="w", craft="k", configure="o", storage_reads="g", count="n", rebuild="u")


def keys_in(body: bytes) -> list[bytes]:
    (count,) = unpack_from("<I", body)
    ends = list(accumulate(unpack_from(f"<{count}I", body, 4), initial=4 + 4 * count))
    return [body[start:end] for start, end in zip(ends, ends[1:])]


def done(result: object) -> bool:
    return result is not False


def has(kind: Any, name: str) -> bool:
    method = getattr(kind, name, None)
    if name in ("count", "rebuild"):  # a count(key) or a rebuild(size) is something else
        return isfunction(method) and len(signature(method).parameters) == 1
    return callable(method)


def greeting(kind: Any) -> bytes:
    letters = "".join(letter for name, letter in OPTIONAL.items() if has(kind, name))
    traits = pack("<II", getattr(kind, "promises", 0), getattr(kind, "key_size", 0))
    return b"wilt1" + traits + letters.encode()


def configure(kind: Any, option: bytes) -> bytes:
    name, _, value = os.fsdecode(option).partition("=")
    try:
        return greeting(kind) if kind.configure(name, value) else b""
    except ValueError:
        return b""


def serve(kind: Any) -> None:
    """Answers requests about filters of class `kind` until wilt has finished."""
    requests, replies = open(0, "rb"), open(os.dup(1), "wb")
    os.dup2(2, 1)  # what the filter prints must not mix with the replies
    filters: dict[int, Any] = {}

    def reply(body: bytes) -> None:
        replies.write(pack("<BI", 0xFF, len(body)) + body)
        replies.flush()

    def make(number: int, maker: Callable[..., Any], *arguments: object) -> bytes:
        try:
            filters[number] = maker(*arguments)
        except (ValueError, OverflowError, MemoryError) as error:
            if isinstance(error, MemoryError) and maker is not kind:
                raise  # a capacity may be too large for memory, but no saved bytes are
            return b"\0"
        return b"\1"

    def answer(letter: bytes, number: int, body: bytes) -> bytes:
        it: Any = filters.get(number)
        match letter:
            case b"c": return make(number, kind, *unpack("<Qd", body[16:]), body[:16])
            case b"i": return pack("<I", len([*takewhile(done, map(it.insert, keys_in(body)))]))
            case b"q": return bytes(map(bool, map(it.contains, keys_in(body))))
            case b"p": return pack("<d", it.rate())
            case b"b": return pack("?", done(it.seal()))
            case b"r": return pack("?", done(it.remove(body)))
            case b"z": it.clear(); return b""
            case b"n": return pack("<d", it.count())
            case b"u": it.rebuild(); return b""
            case b"s": return bytes(it.save())
            case b"l": return make(number, kind.load, body[16:], body[:16])
            case b"m": return pack("?", done(it.merge(filters[unpack("<I", body)[0]])))
            case b"w":
                places = map(list[int], map(it.locate, keys_in(body)))
                return b"".join(pack(f"<I{len(bits)}Q", len(bits), *bits) for bits in places)
            case b"k": return bytes(it.craft(body[16:], *unpack_from("<QQ", body)))
            case b"o": return configure(kind, body)
            case b"g": return pack("<Q", sum(map(it.storage_reads, keys_in(body))))
        raise RuntimeError(f"unknown operation {letter!r}")

    reply(greeting(kind))
    while header := requests.read(9):
        letter, number, size = unpack("<cII", header)
        body = requests.read(size)
        if letter == b"d":
            del filters[number]
            continue
        try:
            reply(answer(letter, number, body))
        except MemoryError:
            print_exc()
            raise SystemExit(OUT_OF_MEMORY) from None
