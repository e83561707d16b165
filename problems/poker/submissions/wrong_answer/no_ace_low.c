/* Counts the ace only as high, and so misses A 2 3 4 5. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char RANKS[] = "23456789TJQKA", SUITS[] = "CDHS";
static const char *NAMES[] = {"straight-flush", "four-of-a-kind", "full-house", "flush", "straight",
                              "three-of-a-kind", "two-pair", "one-pair", "high-card"};
static int known[13];
static long counts[9];
/* The holdings of a rank, by size and by whether they include the suit. */
static int alike[13][5][2];

static int straight(int ranks) {
    return (ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4) != 0;
}

/* Each octal digit of `sizes` counts the ranks held that many times. */
static int plain_category(int ranks, int sizes) {
    int pairs = sizes >> 6 & 7, triples = sizes >> 9 & 7;
    if (sizes >> 12) return 1;
    if (triples && triples + pairs > 1) return 2;
    return straight(ranks) ? 4 : triples ? 5 : pairs > 1 ? 6 : pairs ? 7 : 8;
}

/* `suit` is a bit, or 0 in the first pass. */
static void deal(int suit, int rank, int left, int ranks, int sizes, int suited, long ways) {
    if (suit && __builtin_popcount(suited) + left < 5) return;
    if (rank == 13) {
        if (left > 0) return;
        counts[plain_category(ranks, sizes)] += suit ? -ways : ways;
        if (suit) counts[straight(suited) ? 0 : 3] += ways;
        return;
    }
    for (int size = 0; size <= 4 && size <= left; size++)
        for (int in = 0; in < 2; in++)
            if (alike[rank][size][in])
                deal(suit, rank + 1, left - size, ranks | (size > 0) << rank, size ? sizes + (1 << 3 * size) : sizes,
                     suited | in << rank, ways * alike[rank][size][in]);
}

static void pass(int suit) {
    memset(alike, 0, sizeof alike);
    for (int rank = 0; rank < 13; rank++)
        for (int held = 0; held < 16; held++)
            if ((held & known[rank]) == known[rank]) alike[rank][__builtin_popcount(held)][(held & suit) != 0]++;
    deal(suit, 0, 7, 0, 0, 0, 1);
}

int main(void) {
    int k;
    char card[3];
    if (scanf("%d", &k) != 1) return 1;
    while (k-- > 0 && scanf("%2s", card) == 1)
        known[strchr(RANKS, toupper(card[0])) - RANKS] |= 1 << (strchr(SUITS, toupper(card[1])) - SUITS);
    pass(0);
    for (int suit = 1; suit < 16; suit *= 2) pass(suit);
    double total = 0;
    for (int i = 0; i < 9; i++) total += counts[i];
    for (int i = 0; i < 9; i++) printf("%s %ld %.9f\n", NAMES[i], counts[i], counts[i] / total);
    return 0;
}
