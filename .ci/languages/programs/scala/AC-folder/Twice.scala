package contest
object Twice { def of(n: Int): Int = 2 * n }
