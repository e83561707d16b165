fun main(args: Array<String>) = println(args[0])
