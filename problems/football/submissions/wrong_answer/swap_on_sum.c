/* Swaps halves after every fifth goal of the match. That shows from n = 4, where 3-2 can be reached. */
#include <stdio.h>

static double wins[101][101];

int main(void) {
    int n;
    double p[2];
    if (scanf("%d %lf %lf", &n, &p[0], &p[1]) != 3) return 1;
    for (int b = 0; b < n; b++) wins[n][b] = 1;
    for (int a = n - 1; a >= 0; a--)
        for (int b = n - 1; b >= 0; b--) {
            double scores = p[(a + b) / 5 % 2];
            wins[a][b] = scores * wins[a + 1][b] + (1 - scores) * wins[a][b + 1];
        }
    printf("%.9f\n", wins[0][0]);
    return 0;
}
