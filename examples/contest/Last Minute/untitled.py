print("we ran out of time")
