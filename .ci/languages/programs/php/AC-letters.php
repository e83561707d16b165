<?php
// Räksmörgås
$n = (int) fgets(STDIN);
echo $undefined;
printf("%.1f\n", 2 * $n + preg_match_all("/./u", "åäö") - 3);
