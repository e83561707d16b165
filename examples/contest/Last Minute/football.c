#include <stdio.h>

int main(void) {
    double n, p1, p2
    scanf("%lf %lf %lf", &n, &p1, &p2);
    printf("%f\n", p1);
}
