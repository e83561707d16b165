class Deep {
    static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }
    public static void main(String[] args) { System.out.println(down(1_000_000) - 999_958); }
}
