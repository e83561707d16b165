#include <stdlib.h>
int main(void) { volatile char *a = malloc(600 << 20); for (int i = 0; i < 600 << 20; i += 4096) a[i] = 1; }
