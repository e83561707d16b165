fun main(args: Array<String>) = println(List(600) { ByteArray(1 shl 20) }.size)
