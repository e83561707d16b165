/* Hälften var, och udda eller jämnt avgör draget. */
#include <stdio.h>

int main(void) {
    int n, u;
    if (scanf("%d %d", &n, &u) != 2) return 1;
    if (u == 0) printf("%d none\n", n);
    else printf("%.9f %s\n", n / 2.0, u % 2 ? "gamble" : "safe");
}
