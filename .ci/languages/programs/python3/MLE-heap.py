kept = [[i] * (1 << 17) for i in range(600)]
