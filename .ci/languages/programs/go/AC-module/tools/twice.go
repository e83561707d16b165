package tools

func Twice(n int) int { return 2 * n }
