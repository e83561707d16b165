#include <algorithm>

#include "largest.h"

int largest(int n, const int a[]) {
    return *std::max_element(a, a + n);
}
