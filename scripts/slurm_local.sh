#!/usr/bin/env bash
set -euo pipefail

usage() {
    cat <<'END'
Usage: slurm_local.sh start|stop DIR

Starts or stops a one-node Slurm that listens on the loopback only, to try slurm_submit.sh.
All its files are in DIR, which must be new or its own. Run it as root, on Debian after
  apt-get install slurmctld slurmd slurm-client munge
and then `export SLURM_CONF=DIR/slurm.conf`. It uses the ports 16817 and 16818.
END
}

fail() {
    echo "error: $1" >&2
    exit 1
}

readonly MARK='# Written by slurm_local.sh'
readonly DAEMONS=(slurmd slurmctld munged)

# Whether the daemon's recorded process is still that daemon. Sets `pid`.
is_running() {
    pid=$(cat "$dir/$1.pid" 2>/dev/null) && [[ $pid && $(ps -o stat=,comm= -p "$pid") == [^Z]*" $1" ]]
}

# Tries a command for up to 30 seconds.
wait_until() {
    for _ in {1..150}; do
        "$@" && return
        sleep 0.2
    done
    return 1
}

has_ended() { ! is_running "$1"; }
node_is_idle() { [[ $(sinfo --noheader --format %T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

write_config() {
    cat >"$SLURM_CONF" <<END
$MARK
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket=$dir/munge.socket
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
SlurmctldLogFile=$dir/slurmctld.log
SlurmdLogFile=$dir/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=$(awk '/MemTotal/ { print int($2 / 1024) }' /proc/meminfo)
PartitionName=local Nodes=localhost Default=YES State=UP
END
}

start() {
    # Slurm binds to the address of the host's name.
    [[ $(getent ahostsv4 "$(hostname)") == 127.0.0.1\ * ]] ||
        fail "$(hostname) does not resolve to 127.0.0.1, so Slurm would not listen there"
    for daemon in "${DAEMONS[@]}"; do
        command -v "$daemon" >/dev/null || fail "$daemon is not installed: see --help"
        has_ended "$daemon" || fail "$daemon is already running in $dir"
    done
    mkdir -p "$dir/state" "$dir/spool"
    write_config
    [[ -e $dir/munge.key ]] || mungekey --create --keyfile "$dir/munge.key"
    trap stop EXIT
    munged --key-file "$dir/munge.key" --socket "$dir/munge.socket" --pid-file "$dir/munged.pid" \
        --log-file "$dir/munged.log" --seed-file "$dir/munged.seed"
    slurmctld -c
    slurmd -N localhost
    wait_until node_is_idle || fail "the node did not come up: see the logs in $dir"
    trap - EXIT
    echo "export SLURM_CONF=$SLURM_CONF"
}

stop() {
    if is_running slurmctld; then
        { scancel --partition local && wait_until queue_is_empty; } || echo "jobs may be left" >&2
    fi
    for daemon in "${DAEMONS[@]}"; do
        if is_running "$daemon"; then
            kill "$pid"
            wait_until has_ended "$daemon" || fail "$daemon did not stop"
        fi
    done
}

if [[ ${1-} == -h || ${1-} == --help ]]; then usage && exit; fi
if [[ $# != 2 || ($1 != start && $1 != stop) ]]; then usage >&2 && exit 2; fi
((EUID == 0)) || fail "slurmd must be run as root"
dir=$(realpath -m -- "$2")
[[ $dir =~ ^[[:alnum:]/._-]+$ ]] || fail "slurm.conf needs a path of letters, digits and /._-"
export SLURM_CONF=$dir/slurm.conf
if ! grep -qsxF "$MARK" "$SLURM_CONF"; then
    [[ $1 == start ]] || fail "$dir was not set up by this script"
    [[ ! -e $dir || -z $(ls -A "$dir") ]] || fail "$dir is not empty: choose a new folder"
fi
if [[ $1 == start ]]; then start; else stop; fi
