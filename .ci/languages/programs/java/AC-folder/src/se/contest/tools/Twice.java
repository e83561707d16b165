package se.contest.tools;
public class Twice { public static int of(int n) { return 2 * n; } }
