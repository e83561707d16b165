low, high = 1, int(input())
while low < high:
    y = low
    print("?", y, flush=True)
    if int(input()):
        high = y
    else:
        low = y + 1
print("!", low, flush=True)
