// Run as `interactor INPUT ANSWER FEEDBACK/`, with stdin and stdout joined to the submission.
#include <fstream>
#include <iostream>
#include <string>

const int MAX_QUESTIONS = 10;

int main(int argc, char **argv) {
    int n, x, y;
    if (argc < 4 || !(std::ifstream(argv[1]) >> n >> x)) return 1;
    auto reject = [&](const char *reason) {
        std::ofstream(std::string(argv[3]) + "/judgemessage.txt") << reason;
        return 43;
    };
    std::cout << n << std::endl;
    char kind;
    for (int questions = 1;; questions++) {
        // The submission may print anything, and nothing that it prints may crash the interactor.
        if (!(std::cin >> kind >> y) || (kind != '?' && kind != '!') || y < 1 || y > n)
            return reject("expected ? or !, and a number from 1 to n");
        if (kind == '!') break;
        if (questions > MAX_QUESTIONS) return reject("too many questions");
        std::cout << (x <= y) << std::endl;
    }
    if (y != x) return reject("that is not the hidden number");
    if (std::cin >> kind) return reject("output after the answer");
    return 42;
}
