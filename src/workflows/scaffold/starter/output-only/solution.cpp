#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<std::vector<int>> best(n + 1);
    for (int m = 1; m <= n; m++) {
        int last = 1;
        for (int root = 2; root * root <= m; root++)
            if (best[m - root * root].size() < best[m - last * last].size()) last = root;
        best[m] = best[m - last * last];
        best[m].push_back(last);
    }
    std::cout << best[n].size() << '\n';
    for (int &root : best[n]) std::cout << root << (&root == &best[n].back() ? '\n' : ' ');
}
