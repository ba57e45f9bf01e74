#!/usr/bin/env bash
# Runs one study in a single process, under Open MPI and on a one-node Slurm, and compares the
# models. Needs root, a built altgrad, and Debian's openmpi-bin, slurm-wlm and iproute2.
set -euo pipefail

# In namespaces of its own the daemons have loopback alone, and end with this script.
if (($$ != 1)); then
    exec unshare --net --pid --fork --kill-child --mount-proc "$0"
fi
ip link set lo up

root=$(cd "$(dirname "$0")/../.." && pwd)
PATH=${ALTGRAD_BUILD:-$root/build}/bin:$PATH
work=$(mktemp -d)
trap 'cd / && rm -rf "$work"' EXIT
cd "$work"

cat >study.toml <<'TOML'
data.source = "digits"

[[stage]]
trainer = "bp"

[study]
seeds = [1, 2, 3]
vary."stage.1.trainer" = ["bp", "fa", "dfa"]
tune."stage.1.optimizer.lr" = [1e-3, 1e-2]
TOML

start_slurm() {
    local node
    node=$(hostname -s)
    ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, Slurm resolves no IPv4 address
    export SLURM_CONF=$work/slurm.conf
    cat >"$SLURM_CONF" <<CONF
ClusterName=check
SlurmctldHost=$node(127.0.0.1)
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=$node NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=ALL Default=YES
CONF
    mkdir state spool
    mungekey --create --keyfile=munge.key
    chmod 711 "$work" # munged insists that its socket can be reached
    munged --key-file="$work/munge.key" --socket="$work/munge.socket" --pid-file="$work/munge.pid" \
        --log-file="$work/munge.log" --seed-file="$work/munge.seed"
    slurmctld -D >slurmctld.log 2>&1 &
    slurmd -D >slurmd.log 2>&1 &
    for _ in {1..60}; do
        [[ $(sinfo --noheader --format=%t) == idle ]] && return
        sleep 1
    done
    tail slurmctld.log slurmd.log >&2
    return 1
}

same_as_alone() {
    local model count=0
    for model in alone/*/seed-*/model.safetensors; do
        cmp "$model" "$1/${model#alone/}"
        count=$((count + 1))
    done
    ((count == 9))
    [[ $(grep -c '"missing": 0' "$1/summary.json") == 3 ]]
    echo "$1: the same $count models as one process"
}

altgrad run study.toml --out alone --set compute.threads=1 >alone.log 2>&1

# shellcheck disable=SC2016 # each rank's shell expands these
mpirun --allow-run-as-root --oversubscribe -n 3 sh -c \
    'exec altgrad run study.toml --out mpi --jobs 1 --set compute.threads=1 \
        --shard $((OMPI_COMM_WORLD_RANK + 1))/$OMPI_COMM_WORLD_SIZE' >mpi.log
same_as_alone mpi

start_slurm
timeout 300 sbatch --wait --array=1-3 --cpus-per-task=1 "$root/configs/cluster/slurm-study.sh" study.toml slurm
same_as_alone slurm
