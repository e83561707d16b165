from tools.twice import twice
print(twice(int(input())))
