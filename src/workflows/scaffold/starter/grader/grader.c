/* Reads the input, calls the submission, and prints what it returns. */
#include <stdio.h>

#include "largest.h"

int main(void) {
    int n, a[1000];
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &a[i]) != 1) return 1;
    printf("%d\n", largest(n, a));
    return 0;
}
