import java.util.*;
public class Habits {
    static class Small { long a, b, c, d, e, f; Small next; }
    static long[][] blocks = new long[4][];
    static Small[] chunks = new Small[4];
    static long[] block(int mib) { long[] all = new long[mib << 17]; Arrays.fill(all, 1); return all; }
    static Small chunk() {
        Small list = null;
        for (int i = 0; i < 16384; i++) { Small one = new Small(); one.next = list; list = one; }
        return list;
    }
    static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }
    public static void main(String[] args) {
        if (!Boolean.getBoolean("ONLINE_JUDGE")) System.exit(1);
        Scanner in = new Scanner(System.in);
        int depth = in.nextInt(), array = in.nextInt(), objects = in.nextInt(), garbage = in.nextInt(), lines = in.nextInt();
        int reached = down(depth);
        long[] held = block(array);
        List<Small> kept = new ArrayList<>();
        for (int i = 0; i < objects; i++) kept.add(chunk());
        for (int i = 0; i < garbage / 8; i++) {
            for (int j = 0; j < 7; j++) blocks[j % 4] = block(1);
            chunks[i % 4] = chunk();
        }
        String line = String.format("%0499d", 0);
        for (int i = 0; i < lines; i++) System.out.println(line);
        System.out.println(reached + (Arrays.stream(held).sum() >> 17) + kept.size());
        System.exit(0);
    }
}
