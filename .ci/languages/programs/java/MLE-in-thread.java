class Hoard {
    static int[] all;
    public static void main(String[] args) { new Thread(null, () -> all = new int[150_000_000], "", 1 << 26).start(); }
}
