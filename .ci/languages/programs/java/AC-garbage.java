class Garbage {
    public static void main(String[] args) {
        byte[][] kept = new byte[100][];
        for (int i = 0; i < 1000; i++) kept[i % 100] = new byte[1 << 20];
        System.out.println(42 + kept[0][0]);
    }
}
