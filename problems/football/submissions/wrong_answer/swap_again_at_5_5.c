/* Swaps whenever either team reaches a multiple of 5, so once more at 5-5. */
#include <stdio.h>

static double wins[101][101];

int main(void) {
    int n;
    double p[2];
    if (scanf("%d %lf %lf", &n, &p[0], &p[1]) != 3) return 1;
    for (int b = 0; b < n; b++) wins[n][b] = 1;
    for (int a = n - 1; a >= 0; a--)
        for (int b = n - 1; b >= 0; b--) {
            double scores = p[(a / 5 + b / 5) % 2];
            wins[a][b] = scores * wins[a + 1][b] + (1 - scores) * wins[a][b + 1];
        }
    printf("%.9f\n", wins[0][0]);
    return 0;
}
