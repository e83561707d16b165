// Räksmörgås
public class Lösning {
    public static void main(String[] args) throws Exception {
        int n = new java.util.Scanner(new java.io.FileInputStream("/dev/stdin")).nextInt();
        System.out.printf("%.1f%n", n * 2.0 + "åäö".length() - 3);
    }
}
