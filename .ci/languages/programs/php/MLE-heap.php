<?php for (;;) $all[] = str_repeat("x", 1000000);
