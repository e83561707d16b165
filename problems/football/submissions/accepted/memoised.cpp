// Plays the match recursively, carrying the half along, and remembers each position.
#include <cstdio>

static int n;
static double p[2], chance[100][100][2];
static bool seen[100][100][2];

// Whether a team's goal, its `goals`th, makes the teams swap.
static bool swaps(int goals, int others) { return goals > others && goals % 5 == 0; }

static double wins(int a, int b, int half) {
    if (a == n || b == n) return a == n;
    double &result = chance[a][b][half];
    if (!seen[a][b][half]) {
        seen[a][b][half] = true;
        result = p[half] * wins(a + 1, b, half ^ swaps(a + 1, b)) +
                 (1 - p[half]) * wins(a, b + 1, half ^ swaps(b + 1, a));
    }
    return result;
}

int main() {
    if (std::scanf("%d %lf %lf", &n, &p[0], &p[1]) != 3) return 1;
    std::printf("%.9f\n", wins(0, 0, 0));
}
