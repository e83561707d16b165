/* Follows every order in which the goals can fall: about 4^n of them, so only the small subtasks pass. */
#include <stdio.h>

static int n;
static double p[2];

static double wins(int a, int b) {
    if (a == n || b == n) return a == n;
    double scores = p[(a > b ? a : b) / 5 % 2], chance = 0;
    if (scores > 0) chance += scores * wins(a + 1, b);
    if (scores < 1) chance += (1 - scores) * wins(a, b + 1);
    return chance;
}

int main(void) {
    if (scanf("%d %lf %lf", &n, &p[0], &p[1]) != 3) return 1;
    printf("%.9f\n", wins(0, 0));
    return 0;
}
