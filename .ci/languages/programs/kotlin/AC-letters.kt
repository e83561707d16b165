// Räksmörgås
fun main(args: Array<String>) = println("%.1f".format(readLine()!!.trim().toInt() * 2.0 + "åäö".length - 3))
