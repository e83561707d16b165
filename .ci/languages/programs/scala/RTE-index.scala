object Main { def main(args: Array[String]): Unit = println(args(1)) }
