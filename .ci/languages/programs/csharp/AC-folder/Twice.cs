static class Twice { public static int Of(int n) { return 2 * n; } }
