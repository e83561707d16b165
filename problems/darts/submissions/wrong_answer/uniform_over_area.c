/* Integrates with care, but spreads the darts evenly over the ellipse. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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

static double wire_x[20], wire_y[20], cuts[512];
static int cut_count;

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void add_ray(double angle, double weight, double *sum) {
    double dx = h * cos(angle), dy = v * sin(angle), stops[24] = {0, 1};
    double a = dx * dx + dy * dy, b = x * dx + y * dy;
    int count = 2;
    for (int i = 0; i < 22; i++) {
        double r = i < 12 ? (-b + (i % 2 ? 1 : -1) * sqrt(b * b - a * (x * x + y * y - RADII[i / 2] * RADII[i / 2]))) / a
                          : (y * wire_x[i - 12] - x * wire_y[i - 12]) / (dx * wire_y[i - 12] - dy * wire_x[i - 12]);
        if (r > 0 && r < 1) stops[count++] = r; /* A ring that is missed gives NaN, which fails this too. */
    }
    qsort(stops, count, sizeof *stops, ascending);
    for (int i = 1; i < count; i++) {
        double r = (stops[i - 1] + stops[i]) / 2;
        sum[score(x + r * dx, y + r * dy)] += weight * 2 * r * (stops[i] - stops[i - 1]);
    }
}

static void add_gauss(double from, double to, double *sum) {
    double middle = (from + to) / 2, half = (to - from) / 2;
    for (int i = -1; i <= 1; i++) add_ray(middle + i * sqrt(0.6) * half, (i ? 5 : 8) * half / 18 / PI, sum);
}

static void integrate(double from, double to) {
    double middle = (from + to) / 2, rough[61] = {0}, fine[61] = {0}, error = 0;
    add_gauss(from, to, rough);
    add_gauss(from, middle, fine);
    add_gauss(middle, to, fine);
    for (int i = 0; i <= 60; i++) error += fabs(fine[i] - rough[i]);
    if (error > 1e-13) {
        integrate(from, middle);
        integrate(middle, to);
    } else {
        for (int i = 0; i <= 60; i++) chance[i] += fine[i];
    }
}

static void cut_towards(double dx, double dy) { cuts[cut_count++] = atan2(dy / v, dx / h); }

static int ends_within(double angle, double radius) { return hypot(x + h * cos(angle), y + v * sin(angle)) < radius; }

static void cut_at_ring(double radius) {
    for (int i = 0; i < 20; i++) cut_towards(radius * wire_x[i] - x, radius * wire_y[i] - y);
    for (int side = -1; side <= 1; side += 2) {
        double tangent = atan2(-y, -x) + side * asin(fmin(1, radius / hypot(x, y)));
        cut_towards(cos(tangent), sin(tangent));
    }
    /* An ellipse meets a circle four times at most, unless they coincide. */
    for (int step = -4096, found = 0, was = ends_within(-PI, radius); step < 4096 && found < 4; step++) {
        double low = step * PI / 4096, high = (step + 1) * PI / 4096;
        if (ends_within(high, radius) == was) continue;
        for (int i = 0; i < 40; i++) *(ends_within((low + high) / 2, radius) == was ? &low : &high) = (low + high) / 2;
        cuts[cut_count++] = low;
        was = !was;
        found++;
    }
}

int main(void) {
    int t;
    if (scanf("%lf %lf %lf %lf %d", &x, &y, &h, &v, &t) != 5) return 1;
    for (int i = 0; i < 20; i++) {
        wire_x[i] = sin((i + 0.5) * PI / 10);
        wire_y[i] = cos((i + 0.5) * PI / 10);
        cut_towards(wire_x[i], wire_y[i]);
        /* Where the ellipse crosses this wire's line; the opposite wire gives the other crossing. */
        double p = h * wire_y[i], q = -v * wire_x[i], cosine = (y * wire_x[i] - x * wire_y[i]) / hypot(p, q);
        if (fabs(cosine) <= 1) cuts[cut_count++] = remainder(atan2(q, p) + acos(cosine), 2 * PI);
    }
    for (int i = 0; i < 6; i++) cut_at_ring(RADII[i]);
    for (int i = -2; i <= 2; i++) cuts[cut_count++] = i * PI / 2;
    qsort(cuts, cut_count, sizeof *cuts, ascending);
    for (int i = 1; i < cut_count; i++) integrate(cuts[i - 1], cuts[i]);
    answer(t);
    return 0;
}
