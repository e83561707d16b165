/* What a submission in C or C++ defines. */
int largest(int n, const int a[]);
