"""A set with every operation of the protocol, and keys that make it misbehave."""

import os
import signal

from wilt_pipe import GROWS, serve


class ExactSet:
    promises = GROWS
    key_size = 0
    reads = 1

    @classmethod
    def configure(cls, name: str, value: str) -> bool:
        if name == "key_size":
            cls.key_size = int(value)
        if name == "reads":
            cls.reads = int(value)
        return name in ("key_size", "reads")

    def __init__(self, capacity: int, rate: float, seed: bytes) -> None:
        if capacity == 0:
            raise ValueError
        self.keys: set[bytes] = set()
        self.half_rate = rate / 2

    def insert(self, key: bytes) -> bool:
        if key == b"refuse":
            return False
        self.keys.add(key)
        return True

    def contains(self, key: bytes) -> bool:
        if key == b"raise":
            raise LookupError("the planted failure")
        if key == b"crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        if key == b"print":
            print("chatter" * 100_000, flush=True)
        return key in self.keys

    def storage_reads(self, key: bytes) -> int:
        return self.reads * (key in self.keys)

    def rate(self) -> float:
        return self.half_rate

    def seal(self) -> bool:
        return bool(self.keys)

    def remove(self, key: bytes) -> None:
        self.keys.remove(key)

    def clear(self) -> None:
        self.keys.clear()

    def count(self) -> float:
        return len(self.keys) + 0.5

    def rebuild(self) -> None:
        self.keys.add(b"rebuilt")

    def save(self) -> bytes:
        return b",".join(sorted(self.keys))

    @staticmethod
    def load(data: bytes, seed: bytes) -> "ExactSet":
        loaded = ExactSet(len(data), 0.5, seed)
        loaded.keys.update(data.split(b","))
        return loaded

    def merge(self, other: "ExactSet") -> None:
        self.keys |= other.keys

    def locate(self, key: bytes) -> list[int]:
        return [byte << 32 for byte in key]

    def craft(self, like: bytes, place: int, nonce: int) -> bytes:
        return like + b" %d %d" % (place, nonce) if like else b""


serve(ExactSet)
