class Hoard {
    static void Main() {
        var kept = new string[300];
        for (int i = 0; i < 300; i++) kept[i] = new string('x', 1 << 20);
    }
}
