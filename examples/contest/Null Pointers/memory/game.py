from functools import cache


@cache
def play(n, u):
    """The mover's expected lead, and the best move."""
    if u <= 0:
        return n, "none"
    known = n - u
    gamble = ((1 - known) * (1 + play(n - 1, u - 1)[0]) - 2 * (u - 1) * play(n, u - 2)[0]) / (n + u - 1)
    best, move = gamble, "gamble"
    if known and -play(n, u - 1)[0] > gamble:
        best, move = -play(n, u - 1)[0], "safe"
    match = known * (1 + play(n - 1, u)[0]) if known else 0
    return (match + 2 * u * best) / (n + u), move
