// Räksmörgås
#include <bits/stdc++.h>
int main() {
    int n;
    std::ifstream("/dev/stdin") >> n;
    std::cout.imbue(std::locale(""));
    std::thread([&] { std::cout << std::fixed << n * 2.0 + (std::string("åäö").size() - 6); }).join();
}
