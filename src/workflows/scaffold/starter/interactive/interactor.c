/* Run as `interactor INPUT ANSWER FEEDBACK/`, with stdin and stdout joined to the submission. */
#include <stdio.h>
#include <stdlib.h>

enum { MAX_QUESTIONS = 10 };

static const char *feedback;

static void reject(const char *reason) {
    char path[4096];
    snprintf(path, sizeof path, "%s/judgemessage.txt", feedback);
    FILE *message = fopen(path, "w");
    if (message) fputs(reason, message);
    exit(43);
}

int main(int argc, char **argv) {
    FILE *input = argc > 3 ? fopen(argv[1], "r") : NULL;
    int n, x, y;
    if (!input || fscanf(input, "%d %d", &n, &x) != 2) return 1;
    feedback = argv[3];
    printf("%d\n", n);
    fflush(stdout);
    char kind;
    for (int questions = 1;; questions++) {
        /* The submission may print anything, and nothing that it prints may crash the interactor. */
        if (scanf(" %c %9d", &kind, &y) != 2 || (kind != '?' && kind != '!') || y < 1 || y > n)
            reject("expected ? or !, and a number from 1 to n");
        if (kind == '!') break;
        if (questions > MAX_QUESTIONS) reject("too many questions");
        printf("%d\n", x <= y);
        fflush(stdout);
    }
    if (y != x) reject("that is not the hidden number");
    if (scanf(" %c", &kind) == 1) reject("output after the answer");
    return 42;
}
