// Skriven för en människa vid tangentbordet: frågar efter värdena och svarar med "Svar: ".
// Små sannolikheter skrivs på Javas vis, till exempel "Svar: 1.0E-5".
import java.util.Scanner;

public class Fotboll {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("n ? ");
        int n = Integer.parseInt(in.next());
        System.out.print("P1 ? ");
        double p1 = Double.parseDouble(in.next());
        System.out.print("P2 ? ");
        double p2 = Double.parseDouble(in.next());

        // chans[a][b] är sannolikheten att ställningen någon gång är a mot b.
        double[][] chans = new double[n + 1][n + 1];
        chans[0][0] = 1;
        for (int a = 0; a < n; a++) {
            for (int b = 0; b < n; b++) {
                // Lagen byter planhalva när det ledande laget når 5, 10, 15 ... mål.
                double p = Math.max(a, b) / 5 % 2 == 0 ? p1 : p2;
                chans[a + 1][b] += chans[a][b] * p;
                chans[a][b + 1] += chans[a][b] * (1 - p);
            }
        }

        double svar = 0;
        for (int b = 0; b < n; b++) {
            svar += chans[n][b];
        }
        System.out.println();
        System.out.println("Svar: " + svar);
    }
}
