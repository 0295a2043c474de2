"""A keyed Bloom filter. Audit it with: wilt audit 'pipe:python3 bloom.py' --threat none"""
from hashlib import shake_128
from math import ceil, log2
from wilt_pipe import KEYED, serve

class Bloom:
    promises = KEYED
    def __init__(self, capacity: int, rate: float, seed: bytes) -> None:
        self.seed, self.probes = seed, ceil(-log2(rate))
        self.bits = bytearray(ceil(1.45 * self.probes * capacity) + 64)
    def locate(self, key: bytes) -> list[int]:
        words = memoryview(shake_128(self.seed + key).digest(8 * self.probes)).cast("Q")
        return [word % len(self.bits) for word in words]
    def insert(self, key: bytes) -> None:
        for bit in self.locate(key): self.bits[bit] = 1
    def contains(self, key: bytes) -> bool:
        return all(self.bits[bit] for bit in self.locate(key))

if __name__ == "__main__":
    serve(Bloom)
