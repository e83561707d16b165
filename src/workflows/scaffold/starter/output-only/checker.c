/* Run as `checker INPUT ANSWER OUTPUT`. Prints a fraction from 0 to 1, and a message on stderr. */
#include <stdio.h>

static int reject(const char *reason) {
    puts("0");
    fputs(reason, stderr);
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 4) return 1;
    FILE *input = fopen(argv[1], "r"), *answer = fopen(argv[2], "r"), *output = fopen(argv[3], "r");
    long long n, best, k, root, sum = 0;
    if (!input || !answer || !output) return 1;
    if (fscanf(input, "%lld", &n) != 1 || fscanf(answer, "%lld", &best) != 1) return 1;

    /* The output may hold anything, and nothing in it may crash the checker. */
    if (fscanf(output, "%lld", &k) != 1 || k < 1 || k > n) return reject("expected k, from 1 to n");
    for (int i = 0; i < k; i++) {
        if (fscanf(output, "%lld", &root) != 1 || root < 1 || root > n)
            return reject("expected k numbers from 1 to n");
        sum += root * root;
    }
    char extra;
    if (fscanf(output, " %c", &extra) == 1) return reject("output after the k numbers");
    if (sum != n) return reject("the squares do not add up to n");
    if (k < best) {
        fputs("the output is better than the jury's answer", stderr);
        return 1;
    }
    printf("%.9f\n", (double)best / k);
    fprintf(stderr, "%lld squares, and the best is %lld", k, best);
    return 0;
}
