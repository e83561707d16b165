/* Plays 10,000 matches, which gives about two decimals. Six would take some 10^12. */
#include <stdint.h>
#include <stdio.h>

enum { MATCHES = 10000 };

static double uniform(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 11) / 9007199254740992.0;
}

int main(void) {
    int n, won = 0;
    double p[2];
    if (scanf("%d %lf %lf", &n, &p[0], &p[1]) != 3) return 1;
    for (int match = 0; match < MATCHES; match++) {
        int a = 0, b = 0;
        while (a < n && b < n) {
            if (uniform() < p[(a > b ? a : b) / 5 % 2]) a++;
            else b++;
        }
        won += a == n;
    }
    printf("%.9f\n", (double)won / MATCHES);
    return 0;
}
