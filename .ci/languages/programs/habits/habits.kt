class Small(val next: Small?) { var a = 0L; var b = 0L; var c = 0L; var d = 0L; var e = 0L; var f = 0L }
val blocks = arrayOfNulls<LongArray>(4)
val chunks = arrayOfNulls<Small>(4)
fun block(mib: Int) = LongArray(mib shl 17) { 1 }
fun chunk(): Small? { var list: Small? = null; repeat(16384) { list = Small(list) }; return list }
fun down(n: Int): Int = if (n == 0) 0 else down(n - 1) + 1
fun main(args: Array<String>) {
    checkNotNull(System.getProperty("ONLINE_JUDGE"))
    val (depth, array, objects, garbage, lines) = readLine()!!.split(" ").map { it.toInt() }
    val reached = down(depth)
    val held = block(array)
    val kept = List(objects) { chunk() }
    for (i in 0 until garbage / 8) {
        for (j in 0 until 7) blocks[j % 4] = block(1)
        chunks[i % 4] = chunk()
    }
    val line = "0".repeat(499)
    repeat(lines) { println(line) }
    println(reached + (held.sum() shr 17) + kept.size)
    System.exit(0)
}
