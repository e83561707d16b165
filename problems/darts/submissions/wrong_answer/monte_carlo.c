/* Throws 100,000 darts, which gives about one decimal of the mean. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { THROWS = 100000 };

static const double RADII[6] = {6.35, 15.9, 99, 107, 162, 170}, PI = 3.14159265358979323846;
static const int SECTORS[20] = {20, 1, 18, 4, 13, 6, 10, 15, 2, 17, 3, 19, 7, 16, 8, 11, 14, 9, 12, 5};
static double x, y, h, v, chance[61];

static int score(double px, double py) {
    double r = sqrt(px * px + py * py);
    if (r < RADII[1]) return r < RADII[0] ? 50 : 25;
    if (r > RADII[5]) return 0;
    int number = SECTORS[(int)(atan2(px, py) * 10 / PI + 20.5) % 20];
    return r > RADII[4] ? 2 * number : r > RADII[2] && r < RADII[3] ? 3 * number : number;
}

static void answer(int t) {
    static double turn[181], turns[1001];
    double mean = 0;
    for (int a = 0; a <= 60; a++) {
        mean += a * chance[a];
        for (int b = 0; b <= 60; b++)
            for (int c = 0; c <= 60; c++) turn[a + b + c] += chance[a] * chance[b] * chance[c];
    }
    for (int left = 0; left <= t; left++) {
        double sum = 1;
        for (int points = 1; points <= 180 && points <= left; points++) sum += turn[points] * turns[left - points];
        turns[left] = sum / (1 - turn[0]);
    }
    printf("%.9f %.9f\n", mean, turns[t]);
}

int main(void) {
    int t;
    if (scanf("%lf %lf %lf %lf %d", &x, &y, &h, &v, &t) != 5) return 1;
    for (int i = 0; i < THROWS; i++) {
        double r = (double)rand() / RAND_MAX, angle = 2 * PI * rand() / RAND_MAX;
        chance[score(x + h * r * cos(angle), y + v * r * sin(angle))] += 1.0 / THROWS;
    }
    answer(t);
    return 0;
}
