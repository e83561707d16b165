// Run as `checker INPUT ANSWER OUTPUT`. Prints a fraction from 0 to 1, and a message on stderr.
#include <fstream>
#include <iostream>
#include <string>

int score(double fraction, const std::string &message) {
    std::cout << fraction << '\n';
    std::cerr << message;
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 4) return 1;
    std::ifstream input(argv[1]), answer(argv[2]), output(argv[3]);
    long long n, best, k, root, sum = 0;
    if (!(input >> n) || !(answer >> best)) return 1;

    // The output may hold anything, and nothing in it may crash the checker.
    if (!(output >> k) || k < 1 || k > n) return score(0, "expected k, from 1 to n");
    for (int i = 0; i < k; i++) {
        if (!(output >> root) || root < 1 || root > n) return score(0, "expected k numbers from 1 to n");
        sum += root * root;
    }
    char extra;
    if (output >> extra) return score(0, "output after the k numbers");
    if (sum != n) return score(0, "the squares do not add up to n");
    if (k < best) {
        std::cerr << "the output is better than the jury's answer";
        return 1;
    }
    return score(double(best) / k, std::to_string(k) + " squares, and the best is " + std::to_string(best));
}
