class Table {
    static int[] all = new int[40_000_000];
    public static void main(String[] args) { System.out.println(42 + all[7]); }
}
