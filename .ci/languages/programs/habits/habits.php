<?php
if (!getenv("ONLINE_JUDGE") || !get_cfg_var("ONLINE_JUDGE")) exit(1);
class Small { public $a = 1; }
function block($mib) { return str_repeat("x", $mib << 20); }
function chunk() { $all = new SplFixedArray(13107); for ($i = 0; $i < 13107; $i++) $all[$i] = new Small; return $all; }
function down($n) { return $n ? down($n - 1) + 1 : 0; }
[$depth, $array, $objects, $garbage, $lines] = fscanf(STDIN, "%d %d %d %d %d");
$reached = down($depth);
[$held, $kept] = [block($array), []];
for ($i = 0; $i < $objects; $i++) $kept[] = chunk();
for ($i = 0; $i < $garbage / 8; $i++) {
    for ($j = 0; $j < 7; $j++) $blocks[$j % 4] = block(1);
    $chunks[$i % 4] = chunk();
}
for ($i = 0; $i < $lines; $i++) echo str_repeat("0", 499), "\n";
echo $reached + (strlen($held) >> 20) + count($kept), "\n";
exit(0);
