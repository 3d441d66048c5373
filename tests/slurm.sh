#!/usr/bin/env bash
# Runs `loa run` on a real Slurm of one node. As root it installs Debian's packages, and starts the daemons in
# namespaces of their own, where the only network is loopback and everything ends with the script.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/env.sh

if [[ ${1:-} != --inside ]]; then
    if ! hash slurmctld slurmd munged ip pkill 2>/dev/null; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install --yes -qq --no-install-recommends \
            slurm-wlm munge iproute2 procps >/dev/null
    fi
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    unshare --net --pid --fork --kill-child --mount-proc bash tests/slurm.sh --inside "$scratch"
    exit
fi
LOA=$(realpath "$LOA")
cd "$2"

fail() {
    echo "failed: $1" >&2
    tail -n 20 ./*.log >&2
    exit 1
}

# Waits up to two minutes for a command to succeed.
await() {
    local deadline=$((SECONDS + 120))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "still waiting for: $*"
        sleep 0.05
    done
}

start_slurm() {
    ip link set lo up
    # Slurm looks up no address, not even loopback's, on a host that has only 127.0.0.1.
    ip address add 127.0.0.2/8 dev lo
    chmod 755 .
    mungekey --create --keyfile munge.key
    munged --foreground --force --key-file "$PWD/munge.key" --socket "$PWD/munge.socket" \
        --pid-file "$PWD/munge.pid" --seed-file "$PWD/munge.seed" 2>munge.log &
    export SLURM_CONF=$PWD/slurm.conf
    mkdir state spool
    cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=6
PartitionName=games Nodes=node State=DOWN
END
    await test -S munge.socket
    slurmctld -D >slurmctld.log 2>&1 &
    slurmd -D -N node >slurmd.log 2>&1 &
    await queue
}

queue() { squeue --noheader --array --format=%i "$@"; }
queue_has() { [[ $(queue | wc -l) -eq $1 ]]; }
jobs_ever() { queue --states=all | wc -l; }

start_slurm
cat >local.toml <<'END'
generations = 2
games = 9000
ramp = 1
soft-nodes = 10
reuse = 1
width = 32
pairs = 8
threads = 2
END
cat local.toml - >cluster.toml <<'END'
[slurm]
tasks = 3
cpus = 2
partition = "games"
time = "0:10:00"
args = ["--comment=$(touch ran) and 'more'"]
END
# shellcheck disable=SC2016
out='a b;$(touch ran)`touch ran`"%j\x'\''é'
run() { exec "$LOA" run cluster.toml --out "$out" "$@" >>loa.log 2>&1; }

echo "-- a refusal is passed on"
(run --slurm-partition nowhere) && fail "an unknown partition was accepted"
grep --quiet 'sbatch failed.*partition' loa.log || fail "sbatch's message is missing"

echo "-- a restart submits nothing twice"
run &
await queue_has 3
waiting=$(queue)
[[ $(squeue --noheader --format='%c %l %k') == "2 10:00 \$(touch ran) and 'more'" ]] || fail "settings did not reach Slurm"
{ kill -KILL $! && wait $!; } 2>/dev/null || true
SQUEUE_STATES=running run &
sleep 2
[[ $(queue) == "$waiting" ]] || fail "the queue changed"

echo "-- Ctrl-C cancels the jobs"
kill -INT $!
wait $! || fail "it did not stop in good order"
queue_has 0 || fail "jobs were left behind"

echo "-- a task that keeps failing is given up"
scontrol update PartitionName=games State=UP
before=$(jobs_ever)
mkdir -p "$out/slurm/games-001/shards"
exec {lock}>"$out/slurm/games-001/shards/.lock"
flock "$lock"
(run --slurm-retries 1) && fail "it went on without its games"
exec {lock}>&-
grep --quiet 'ended early 2 times.*another loa is writing' loa.log || fail "the cause is missing"
(($(jobs_ever) - before <= 6)) || fail "it submitted too often"
await queue_has 0

echo "-- a task that is cancelled while it plays is submitted again"
: >loa.log
rm -r "$out/slurm/games-001/shards"
run &
await test -e "$out/slurm/games-001/shards/manifest-shard-1-of-3.json"
pkill -STOP --full 'run-task .* 1 --threads'
scancel "$(queue | grep '_1$')"
wait $! || fail "the run failed"
grep --quiet 'task 1 ended early, and is submitted again' loa.log || fail "the task was not submitted again"

echo "-- the games and weights are those of a local run"
"$LOA" run local.toml --out local >local.log 2>&1
diff --recursive --exclude=run.json --exclude=report.html --exclude='*.checkpoint' --exclude=slurm local "$out"
test -s "$out/best.safetensors"
[[ -z $(find . -name ran) ]] || fail "text was run as a command"
cat loa.log
