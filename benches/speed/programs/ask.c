// A Kattis interactor that asks for as many doubles as its input says.
#include <stdio.h>

int main(int count, char **args) {
    long rounds, reply;
    if (count < 2 || fscanf(fopen(args[1], "r"), "%ld", &rounds) != 1) return 1;
    for (long number = 1; number <= rounds; number++) {
        printf("%ld\n", number);
        fflush(stdout);
        if (scanf("%ld", &reply) != 1 || reply != 2 * number) return 43;
    }
    puts("0");
    return 42;
}
