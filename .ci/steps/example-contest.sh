#!/usr/bin/env bash
# Grades the example contest as the docs do: whole, in shards, and from its log.
set -euo pipefail

submissions=$PWD/examples/contest
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$JUDGE" grade football memory --submissions "$submissions" --out results
# Brute Force guesses above n = 10, Off by One swaps back a goal late, and Null Pointers never swaps.
diff <(tail -n +2 results/scoreboard.csv | tr -d '\r') - << END
1,Night Owls,100,100,200
2,Räksmörgås,100,0,100
3,Brute Force,40,0,40
3,Off by One,40,0,40
5,Null Pointers,20,0,20
6,Last Minute,0,0,0
END

for shard in 1 2; do
    "$JUDGE" grade football memory --submissions "$submissions" --shard "$shard/2" --out "shards/$shard"
done
"$JUDGE" merge shards/* --out merged
cmp results/scoreboard.csv merged/scoreboard.csv

"$JUDGE" grade --contest "$submissions.toml" --submissions "$submissions/../log.csv" --out results
# Night Owls solve in minutes 19 and 261, with one rejected try.
diff <(tail -n +2 results/scoreboard.csv | tr -d '\r' | head -n 2) - << END
1,Night Owls,100,100,200,2,300
2,Räksmörgås,100,0,100,1,33
END
