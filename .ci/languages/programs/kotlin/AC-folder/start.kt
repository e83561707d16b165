package contest
fun main(args: Array<String>) = println(twice(21))
