int twice(int); int main() { return twice(0); }
