#include "largest.h"

int largest(int n, const int a[]) {
    int best = a[0];
    for (int i = 0; i < n; i++)
        if (a[i] > best) best = a[i];
    return best;
}
