#include <array>
#include <cstdlib>
#include <iostream>
#include <list>
#include <string>
#include <vector>
#ifndef ONLINE_JUDGE
#error ONLINE_JUDGE is not defined
#endif
using Chunk = std::list<std::array<long, 5>>;
std::vector<char> held, blocks[4];
std::list<Chunk> kept;
Chunk chunks[4];
long down(long n) { volatile long one = 1; return n ? down(n - 1) + one : 0; }
int main() {
    long depth, array, objects, garbage, lines;
    std::cin >> depth >> array >> objects >> garbage >> lines;
    long reached = down(depth);
    held.assign(array << 20, 1);
    for (long i = 0; i < objects; i++) kept.emplace_back(16384);
    for (long i = 0; i < garbage / 8; i++) {
        for (int j = 0; j < 7; j++) blocks[j % 4] = std::vector<char>(1 << 20, 1);
        chunks[i % 4] = Chunk(16384);
    }
    for (long i = 0; i < lines; i++) std::cout << std::string(499, '0') << '\n';
    std::cout << reached + (held.size() >> 20) + kept.size() << '\n';
    std::exit(0);
}
