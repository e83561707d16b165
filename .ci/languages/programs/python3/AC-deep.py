import sys, threading
def down(n):
    return down(n - 1) + 1 if n else 0
sys.setrecursionlimit(10**6)
threading.stack_size(1 << 27)
threading.Thread(target=lambda: print(down(100000) - 99958)).start()
