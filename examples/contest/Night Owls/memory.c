#include <stdio.h>

/* The mover's expected lead, with n pairs left of which u are unseen. */
static double lead[1001][1001];

int main(void) {
    int pairs, unseen;
    const char *move = "none";
    if (scanf("%d %d", &pairs, &unseen) != 2) return 1;
    for (int n = 1; n <= pairs; n++) {
        lead[n][0] = n;
        for (int u = 1; u <= n && u <= unseen; u++) {
            int known = n - u;
            double both_new = u > 1 ? 2 * (u - 1) * lead[n][u - 2] : 0;
            double gamble = ((1 - known) * (1 + lead[n - 1][u - 1]) - both_new) / (n + u - 1);
            int is_safe = known > 0 && -lead[n][u - 1] > gamble;
            double best = is_safe ? -lead[n][u - 1] : gamble;
            move = is_safe ? "safe" : "gamble";
            lead[n][u] = (known * (1 + lead[n - 1][u]) + 2 * u * best) / (n + u);
        }
    }
    printf("%.9f %s\n", (pairs + lead[pairs][unseen]) / 2, move);
}
