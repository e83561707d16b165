package contest
object Start { def main(args: Array[String]): Unit = println(Twice.of(scala.io.StdIn.readInt())) }
