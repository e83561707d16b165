class Deep {
    static int Down(int n) { return n == 0 ? 0 : Down(n - 1) + 1; }
    static void Main() { System.Console.WriteLine(Down(1000000) - 999958); }
}
