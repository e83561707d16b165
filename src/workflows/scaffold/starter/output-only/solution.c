#include <stdio.h>

int main(void) {
    int n, fewest[1001] = {0}, last[1001];
    if (scanf("%d", &n) != 1) return 1;
    for (int m = 1; m <= n; m++) {
        last[m] = 1;
        for (int root = 2; root * root <= m; root++)
            if (fewest[m - root * root] < fewest[m - last[m] * last[m]]) last[m] = root;
        fewest[m] = fewest[m - last[m] * last[m]] + 1;
    }
    printf("%d\n", fewest[n]);
    for (; n > 0; n -= last[n] * last[n]) printf("%d%c", last[n], fewest[n] > 1 ? ' ' : '\n');
    return 0;
}
