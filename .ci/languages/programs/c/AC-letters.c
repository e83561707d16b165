// Räksmörgås
#include <stdio.h>
#include <string.h>
int main(void) {
    int n;
    if (fscanf(fopen("/dev/stdin", "r"), "%d", &n) != 1 || strcmp("åäö", "\xc3\xa5\xc3\xa4\xc3\xb6")) return 1;
    printf("%.1f\n", n * 2.0);
}
