/* Lets both players gamble on every later move. */
#include <stdio.h>

static double memo[51][51][101];
static char seen[51][51][101];

static double wins(int n, int u, int lead);

static double gamble(int n, int c, int lead) {
    double total = wins(n - 1, c, lead + 1) + (n - c - 1) * (1 - wins(n - 1, c, 1 - lead));
    if (c > 0) total += 2 * c * (1 - wins(n, c - 1, -lead));
    return total / (n + c);
}

static double wins(int n, int u, int lead) {
    if (u == 0 || lead > n || lead < -n) return lead + n > 0 ? 1 : lead + n < 0 ? 0 : 0.5;
    if (seen[n][u][n + lead]) return memo[n][u][n + lead];
    double best = gamble(n, u - 1, lead), twin = u < n ? wins(n - 1, u, lead + 1) : 0;
    seen[n][u][n + lead] = 1;
    return memo[n][u][n + lead] = ((n - u) * twin + 2 * u * best) / (n + u);
}

int main(void) {
    int n, c, d;
    if (scanf("%d %d %d", &n, &c, &d) != 3) return 1;
    printf("%.9f %.9f\n", gamble(n, c, d), 1 - wins(n, c, -d));
    return 0;
}
