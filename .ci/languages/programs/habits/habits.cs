#if !ONLINE_JUDGE
#error ONLINE_JUDGE is not defined
#endif
using System;
using System.Collections.Generic;
class Small { public Small Next; public long A = 1, B = 1, C = 1, D = 1; }
class Habits {
    static long[] held;
    static long[][] blocks = new long[4][];
    static Small[] chunks = new Small[4];
    static long[] Block(int mib) { var all = new long[mib << 17]; for (int i = 0; i < all.Length; i += 512) all[i] = 1; return all; }
    static Small Chunk() { Small list = null; for (int i = 0; i < 18724; i++) list = new Small { Next = list }; return list; }
    static int Down(int n) { return n == 0 ? 0 : Down(n - 1) + 1; }
    static void Main() {
        int[] given = Array.ConvertAll(Console.ReadLine().Split(), int.Parse);
        int depth = given[0], array = given[1], objects = given[2], garbage = given[3], lines = given[4];
        int reached = Down(depth);
        held = Block(array);
        var kept = new List<Small>();
        for (int i = 0; i < objects; i++) kept.Add(Chunk());
        for (int i = 0; i < garbage / 8; i++) {
            for (int j = 0; j < 7; j++) blocks[j % 4] = Block(1);
            chunks[i % 4] = Chunk();
        }
        for (int i = 0; i < lines; i++) Console.WriteLine(new string('0', 499));
        Console.WriteLine(reached + (held.Length >> 17) + kept.Count);
        Environment.Exit(0);
    }
}
