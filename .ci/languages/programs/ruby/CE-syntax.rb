puts(42
