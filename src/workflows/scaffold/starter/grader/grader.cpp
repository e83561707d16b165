// Reads the input, calls the submission, and prints what it returns.
#include <iostream>
#include <vector>

#include "largest.h"

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int &value : a) std::cin >> value;
    std::cout << largest(n, a.data()) << '\n';
}
