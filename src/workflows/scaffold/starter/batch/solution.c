#include <stdio.h>

int main(void) {
    int n, a[1000];
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &a[i]) != 1) return 1;
    int largest = a[0];
    for (int i = 0; i < n; i++)
        if (a[i] > largest) largest = a[i];
    printf("%d\n", largest);
    return 0;
}
