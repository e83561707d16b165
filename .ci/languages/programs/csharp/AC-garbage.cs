class Garbage {
    static void Main() {
        var kept = new string[50];
        for (int i = 0; i < 500; i++) kept[i % 50] = new string('x', 1 << 20);
        System.Console.WriteLine(42);
    }
}
