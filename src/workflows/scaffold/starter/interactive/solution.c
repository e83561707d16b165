#include <stdio.h>

int main(void) {
    int low = 1, high, is_at_most;
    if (scanf("%d", &high) != 1) return 1;
    while (low < high) {
        int y = (low + high) / 2;
        printf("? %d\n", y);
        fflush(stdout);
        if (scanf("%d", &is_at_most) != 1) return 1;
        if (is_at_most) high = y;
        else low = y + 1;
    }
    printf("! %d\n", low);
    return 0;
}
