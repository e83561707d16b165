/* Forgets that West has shown a second low card. */
#include <stdio.h>

static double choose(int n, int k) { return k == 0 ? 1 : choose(n - 1, k - 1) * n / k; }

int main(void) {
    int m;
    double q, west = 0, east = 0;
    if (scanf("%d %lf", &m, &q) != 2) return 1;
    for (int low = 1; low <= m; low++) {
        west += choose(m, low) * choose(24 - m, 12 - low);
        east += choose(m, low) * choose(24 - m, 13 - low);
    }
    printf("%.9f %.9f\n", west / (west + q * east), west / east);
    return 0;
}
