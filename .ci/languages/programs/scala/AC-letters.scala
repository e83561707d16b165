// Räksmörgås
object Dubbel extends App { println("%.1f".format(2.0 * scala.io.StdIn.readInt() + "åäö".length - 3)) }
