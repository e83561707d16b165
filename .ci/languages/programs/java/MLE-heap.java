class Hoard {
    public static void main(String[] args) {
        byte[][] kept = new byte[600][];
        for (int i = 0; i < 600; i++) kept[i] = new byte[1 << 20];
    }
}
