// The trivial solution. It also plays ask.c, so it answers each line at once.
#include <stdio.h>

int main(void) {
    for (long number; scanf("%ld", &number) == 1 && number > 0; fflush(stdout)) printf("%ld\n", 2 * number);
}
