/* Takes every layout of the suit to be equally likely, though each hand holds exactly 13 cards. */
#include <stdio.h>

int main(void) {
    double q;
    if (scanf("%*d %lf", &q) != 1) return 1;
    printf("%.9f 1\n", 1 / (1 + q));
    return 0;
}
