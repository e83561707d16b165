#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<int> roots;
    for (int root = n; n > 0; n -= root * root) {
        while (root * root > n) root--;
        roots.push_back(root);
    }
    std::cout << roots.size() << '\n';
    for (int &root : roots) std::cout << root << (&root == &roots.back() ? '\n' : ' ');
}
