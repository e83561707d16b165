#include <new>
char *volatile all;
int main() { all = new char[1ULL << 60]; }
