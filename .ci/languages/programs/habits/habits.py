import os, platform, sys
assert os.environ["ONLINE_JUDGE"] and int(str(10 ** 5000)) == 10 ** 5000
sys.setrecursionlimit(2 * 10 ** 6)
class Small(object):
    __slots__ = "a", "b", "c"
    def __init__(self): self.a = self.b = self.c = None
SIZE = 8 + (56 if platform.python_implementation() == "PyPy" else -(-sys.getsizeof(Small()) // 16) * 16)
def block(mib): return [1] * (mib << 17)
def chunk(): return [Small() for _ in range((1 << 20) // SIZE)]
def down(n): return down(n - 1) + 1 if n else 0
depth, array, objects, garbage, lines = map(int, sys.stdin.read().split())
reached = down(depth)
held, kept = block(array), [chunk() for _ in range(objects)]
blocks, chunks = [None] * 4, [None] * 4
for i in range(garbage // 8):
    for j in range(7): blocks[j % 4] = block(1)
    chunks[i % 4] = chunk()
for _ in range(lines): print("0" * 499)
print(reached + (len(held) >> 17) + len(kept))
sys.exit(0)
