#include <stdio.h>

int main(void) {
    int n, k = 0, roots[1000];
    if (scanf("%d", &n) != 1) return 1;
    for (int root = n; n > 0; n -= root * root) {
        while (root * root > n) root--;
        roots[k++] = root;
    }
    printf("%d\n", k);
    for (int i = 0; i < k; i++) printf("%d%c", roots[i], i + 1 < k ? ' ' : '\n');
    return 0;
}
