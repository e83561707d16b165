/* Sannolikheten att nå varje ställning, mål för mål. */
#include <stdio.h>

static double reach[101][101] = {{1}};

int main(void) {
    int n;
    double p[2], win = 0;
    printf("n, P1, P2? ");
    if (scanf("%d %lf %lf", &n, &p[0], &p[1]) != 3) return 1;
    for (int a = 0; a < n; a++)
        for (int b = 0; b < n; b++) {
            double goal = p[(a > b ? a : b) / 5 % 2];
            reach[a + 1][b] += reach[a][b] * goal;
            reach[a][b + 1] += reach[a][b] * (1 - goal);
        }
    for (int b = 0; b < n; b++) win += reach[n][b];
    printf("Svar: %.9f\n", win);
}
