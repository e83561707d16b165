#!/usr/bin/env bash
# Runs examples/cluster on a real one-node Slurm on loopback, and holds it to an unsharded run.
set -euo pipefail

submit=$PWD/examples/cluster/submit.sh
scratch=$(mktemp -d)
daemons=()
clean_up() {
    local status=$?
    if ((status != 0)); then tail -n 20 "$scratch"/*.log "$scratch"/*/logs/* >&2 || true; fi
    if ((${#daemons[@]} == 3)); then
        timeout 20 scancel --partition=test || true
        (await "the jobs to end" is_idle) || true
    fi
    kill "${daemons[@]}" 2> /dev/null || true
    wait
    rm -rf "$scratch"
}
trap clean_up EXIT
cd "$scratch"
chmod 755 .
export SLURM_CONF=$scratch/slurm.conf XDG_CACHE_HOME=$scratch/cache

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 240))
    until "${@:2}"; do
        ((SECONDS < deadline)) || { echo "gave up waiting for $1" >&2; exit 1; }
        sleep 0.2
    done
}
is_idle() { local jobs; jobs=$(squeue --noheader) && [[ -z $jobs ]]; }
is_up() { [[ $(sinfo --noheader --format=%t 2> /dev/null) == idle ]]; }
free_ports() {
    python3 -c 'import socket
print(*[s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in "ab"]])'
}

start_slurm() {
    local controller_port node_port
    read -r controller_port node_port < <(free_ports)
    mkdir state spool no-cgroups
    # slurmd always loads a cgroup plugin, and the one for v2 would at once make a cgroup on the host.
    printf 'CgroupPlugin=cgroup/v1\nCgroupMountpoint=%s\n' "$scratch/no-cgroups" > cgroup.conf
    cat > slurm.conf << END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket,cred_expire=10
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000
PartitionName=test Nodes=node Default=YES
END
    mungekey --create --keyfile="$scratch/munge.key"
    munged --foreground --socket="$scratch/munge.socket" --key-file="$scratch/munge.key" \
        --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" 2> munged.log &
    daemons+=($!)
    await munged test -S munge.socket
    slurmctld -D > slurmctld.log 2>&1 &
    daemons+=($!)
    slurmd -D -N node > slurmd.log 2>&1 &
    daemons+=($!)
    await "the node" is_up
}

# Team N doubles the numbers up to N + 3, so teams 5 and 6 solve it. They are slow enough to be killed midway,
# and wrong if only their `sleep` is.
make_contest() {
    mkdir double
    for number in {1..8}; do
        echo "$number" > "double/$number.in"
        echo $((number * 2)) > "double/$number.ans"
    done
    for team in {1..6}; do
        mkdir -p "handed in/team $team"
        echo "read -r n; sleep \$((n / 8 * 3)).5 && echo \$((n <= $team + 3 ? n * 2 : 0))" \
            > "handed in/team $team/double.sh"
    done
}

# Prints the ids of the array and the merge.
grade_on_slurm() { "$submit" 3 "$@" | grep -oP '[Jj]ob \K\d+' | xargs; }
count() { jq ".$1" "$2/results.json"; }
# The database is locked while it is written, so its log is searched instead. By case 2, case 1 is committed.
has_stored_results() { grep -qsF '{"name":"2","verdict"' "$1/results.sqlite-wal"; }
state_of() { scontrol show job "$1" | grep -oP 'JobState=\K\w+'; }
is_pending() { [[ $(state_of "$1") == PENDING ]]; }

check_results() {
    cmp unsharded/scoreboard.csv "$1/scoreboard.csv"
    (($(count cases_reused "$1") == 48))
    [[ -s $1/report.html ]]
}

make_contest
start_slurm
contest=(double --submissions "handed in" --time-limit 10)
"$JUDGE" grade "${contest[@]}" --out unsharded --jobs 4
[[ $(grep -c ',100,100' unsharded/scoreboard.csv) == 2 ]]

echo "A task that is killed keeps the merge from running, and submitting again resumes it."
read -r array merge < <(grade_on_slurm killed "${contest[@]}")
await "a stored result" has_stored_results killed/shards/2-of-3
scancel --full --signal=KILL "${array}_2"
await "the jobs to end" is_idle
[[ $(state_of "$merge") == CANCELLED && ! -e killed/scoreboard.csv ]]
if "$JUDGE" merge killed/shards/* --out killed 2> refusal; then exit 1; fi
grep '2-of-3 was stopped before it finished' refusal
grade_on_slurm killed "${contest[@]}" > /dev/null
await "the jobs to end" is_idle
check_results killed
(($(count cases_run killed/shards/1-of-3) + $(count cases_run killed/shards/3-of-3) == 0))
(($(count cases_run killed/shards/2-of-3) > 0 && $(count cases_reused killed/shards/2-of-3) > 0))

echo "A task that is requeued resumes, and the merge waits for it."
read -r array merge < <(grade_on_slurm requeued "${contest[@]}")
await "a stored result" has_stored_results requeued/shards/1-of-3
scontrol requeue "${array}_1"
await "the requeue" is_pending "${array}_1"
await "the jobs to end" is_idle
check_results requeued
(($(count cases_run requeued/shards/1-of-3) > 0 && $(count cases_reused requeued/shards/1-of-3) > 0))

echo "An incomplete score reaches the merge, and shards that never started do not."
touch "handed in/team 1/double.c"
read -r array merge < <(grade_on_slurm requeued "${contest[@]}")
await "the jobs to end" is_idle
[[ $(state_of "$merge") == FAILED ]]
grep 'team 1,incomplete' requeued/scoreboard.csv
read -r array merge < <(grade_on_slurm requeued no-such-problem --submissions "handed in")
await "the jobs to end" is_idle
[[ $(state_of "$merge") == CANCELLED ]]

echo "A timed contest gets its standings and its feed."
printf 'scoring = "icpc"\nproblems = ["double"]\n' > contest.toml
echo "read -r n; echo \$((n * 2))" > right.sh
echo 'echo 0' > wrong.sh
printf '%s\n' contestant,time,file owls,0:10:00,wrong.sh owls,0:30:00,right.sh larks,0:55:00,right.sh > log.csv
grade_on_slurm timed --contest contest.toml --submissions log.csv > /dev/null
await "the jobs to end" is_idle
grep '^1,owls,100,100,1,50' timed/scoreboard.csv
[[ -s timed/standings.html && -s timed/event-feed.ndjson ]]
