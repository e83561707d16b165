object Main { def main(args: Array[String]): Unit = println(List.fill(1000)(new Array[Long](1000000)).size) }
