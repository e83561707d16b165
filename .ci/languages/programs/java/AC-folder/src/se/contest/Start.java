package se.contest;
import se.contest.tools.Twice;
public class Start { public static void main(String[] args) { System.out.println(Twice.of(21)); } }
