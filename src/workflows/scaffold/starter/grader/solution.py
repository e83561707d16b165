def largest(a: list[int]) -> int:
    return max(a)
