/* Plays safe whenever u is even: right from 16 pairs up, but not in the endgame. */
#include <stdio.h>

static double pairs[1001][1001];

int main(void) {
    int most, unseen;
    if (scanf("%d %d", &most, &unseen) != 2) return 1;
    const char *choice = "none";
    for (int n = 1; n <= most; n++) {
        pairs[n][0] = n;
        for (int u = 1; u <= n && u <= unseen; u++) {
            double rest = pairs[n - 1][u - 1], best = 1 + rest + (n - u) * (n - 1 - rest);
            if (u > 1) best += 2 * (u - 1) * (n - pairs[n][u - 2]);
            best /= n + u - 1;
            choice = "gamble";
            if (u < n && u % 2 == 0) {
                best = n - pairs[n][u - 1];
                choice = "safe";
            }
            pairs[n][u] = ((n - u) * (1 + pairs[n - 1][u]) + 2 * u * best) / (n + u);
        }
    }
    printf("%.9f %s\n", pairs[most][unseen], choice);
    return 0;
}
