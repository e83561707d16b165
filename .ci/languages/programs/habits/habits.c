#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef ONLINE_JUDGE
#error ONLINE_JUDGE is not defined
#endif
struct small { struct small *next; long values[6]; };
void *volatile held, *volatile blocks[4];
struct small *volatile chunks[4];
void *block(long mib) { return memset(malloc((mib << 20) + 1), 1, mib << 20); }
struct small *chunk(struct small *list) {
    for (int i = 0; i < 16384; i++) { struct small *one = malloc(sizeof *one); one->next = list; list = one; }
    return list;
}
long down(long n) { volatile long one = 1; return n ? down(n - 1) + one : 0; }
int main(void) {
    long depth, array, objects, garbage, lines;
    if (scanf("%ld %ld %ld %ld %ld", &depth, &array, &objects, &garbage, &lines) != 5) return 1;
    long reached = down(depth);
    held = block(array);
    for (long i = 0; i < objects; i++) held = chunk(held);
    for (long i = 0; i < garbage / 8; i++) {
        for (int j = 0; j < 7; j++) { free(blocks[j % 4]); blocks[j % 4] = block(1); }
        for (struct small *one = chunks[i % 4], *next; one; one = next) { next = one->next; free(one); }
        chunks[i % 4] = chunk(NULL);
    }
    for (long i = 0; i < lines; i++) printf("%0499d\n", 0);
    printf("%ld\n", reached + array + objects);
    exit(0);
}
