class Broken { int }
