"""The same filter with a planted bug. Find it with: wilt audit 'pipe:python3 buggy.py'"""
from bloom import Bloom
from wilt_pipe import serve

class Buggy(Bloom):
    def insert(self, key: bytes) -> None:
        super().insert(key.strip())  # lookups do not strip, so " a" is lost

serve(Buggy)
