"""Serves Python's flor, whose files DCSO's Bloom filter in Go also reads and writes."""
from contextlib import suppress
from io import BytesIO

from flor import BloomFilter  # type: ignore[import]
from wilt_pipe import serve

class Flor:
    def __init__(self, capacity: int, rate: float, seed: bytes) -> None:
        self.filter = BloomFilter(capacity, rate)
    def insert(self, key: bytes) -> None:
        with suppress(BloomFilter.CapacityError):  # it is raised after the key is stored
            self.filter.add(key)
    def contains(self, key: bytes) -> bool:
        return key in self.filter
    def save(self) -> bytes:
        self.filter.write(saved := BytesIO())
        return saved.getvalue()
    @staticmethod
    def load(saved: bytes, seed: bytes) -> "Flor":
        loaded = Flor(1, 0.5, seed)
        try:
            loaded.filter.read(BytesIO(saved))
        except OSError as error:
            raise ValueError from error
        return loaded

serve(Flor)
