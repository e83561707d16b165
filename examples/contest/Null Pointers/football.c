#include <stdio.h>

int main(void) {
    int n;
    double p, unused, win = 0;
    if (scanf("%d %lf %lf", &n, &p, &unused) != 3) return 1;
    double term = 1;
    for (int i = 0; i < n; i++) term *= p;
    for (int lost = 0; lost < n; lost++) {
        win += term;
        term *= (1 - p) * (n + lost) / (lost + 1);
    }
    printf("%.9f\n", win);
}
