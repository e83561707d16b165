// The trivial solution, written as contestants write C++.
#include <bits/stdc++.h>
using namespace std;

int main() {
    vector<long> numbers(istream_iterator<long>(cin), {});
    for (long number : numbers) cout << 2 * number << '\n';
}
