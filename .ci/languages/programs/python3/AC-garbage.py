kept = [None] * 80
for i in range(1000):
    kept[i % 80] = [i] * (1 << 17)
print(42)
