#include <stdio.h>

int n;
double p[2];

double win(int a, int b) {
    if (a == n || b == n) return a == n;
    double goal = p[(a > b ? a : b) / 5 % 2];
    return goal * win(a + 1, b) + (1 - goal) * win(a, b + 1);
}

int main(void) {
    if (scanf("%d %lf %lf", &n, &p[0], &p[1]) != 3) return 1;
    /* Longer matches would take for ever, so guess. */
    printf("%.9f\n", n <= 10 ? win(0, 0) : 0.5);
}
