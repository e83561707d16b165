#include <iostream>

int main() {
    int low = 1, high, is_at_most;
    std::cin >> high;
    while (low < high) {
        int y = (low + high) / 2;
        std::cout << "? " << y << std::endl;
        if (!(std::cin >> is_at_most)) return 1;
        if (is_at_most) high = y;
        else low = y + 1;
    }
    std::cout << "! " << low << std::endl;
}
