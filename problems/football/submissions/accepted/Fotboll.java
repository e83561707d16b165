// Skriven för en människa vid tangentbordet: frågar efter värdena och svarar med "Svar: ".
// Små sannolikheter skrivs på Javas vis, till exempel "Svar: 1.0E-5".
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.StringTokenizer;

public class Fotboll {
    private static final BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    private static StringTokenizer rad = new StringTokenizer("");

    // Värdena får stå på samma rad eller på var sin.
    private static String läs(String fråga) throws IOException {
        System.out.print(fråga);
        while (!rad.hasMoreTokens()) {
            rad = new StringTokenizer(in.readLine());
        }
        return rad.nextToken();
    }

    public static void main(String[] args) throws IOException {
        int n = Integer.parseInt(läs("n ? "));
        double p1 = Double.parseDouble(läs("P1 ? "));
        double p2 = Double.parseDouble(läs("P2 ? "));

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
        System.out.print("\nSvar: ");
        System.out.println(svar);
    }
}
