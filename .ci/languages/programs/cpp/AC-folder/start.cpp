#include <cstdio>
#include "twice.hpp"
int main() { std::printf("%d\n", twice(21)); }
