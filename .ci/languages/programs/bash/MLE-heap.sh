kept=$(head -c 600M /dev/zero | tr "\0" x)
