package contest
fun twice(n: Int) = 2 * n
