class Small(val next: Small) { var a, b, c, d, e, f = 0L }
object Habits {
  val blocks = new Array[Array[Long]](4)
  val chunks = new Array[Small](4)
  def block(mib: Int): Array[Long] = { val all = new Array[Long](mib << 17); java.util.Arrays.fill(all, 1L); all }
  def chunk(): Small = { var list: Small = null; for (_ <- 0 until 16384) list = new Small(list); list }
  def down(n: Int): Int = if (n == 0) 0 else down(n - 1) + 1
  def main(args: Array[String]): Unit = {
    require(sys.props.contains("ONLINE_JUDGE"))
    val Array(depth, array, objects, garbage, lines) = scala.io.StdIn.readLine().split(" ").map(_.toInt)
    val reached = down(depth)
    val held = block(array)
    val kept = List.fill(objects)(chunk())
    for (i <- 0 until garbage / 8) {
      for (j <- 0 until 7) blocks(j % 4) = block(1)
      chunks(i % 4) = chunk()
    }
    val line = "0" * 499
    for (_ <- 0 until lines) println(line)
    println(reached + (held.length >> 17) + kept.size)
    sys.exit(0)
  }
}
