#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int &value : a) std::cin >> value;
    int largest = a[0];
    for (int value : a) largest = std::max(largest, value);
    std::cout << largest << '\n';
}
