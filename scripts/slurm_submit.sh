#!/usr/bin/env bash
set -euo pipefail

usage() {
    cat <<'END'
Usage: slurm_submit.sh CONFIG SHARDS [--out DIR] [--set KEY=VALUE]... [--allow-commands] [-- SBATCH_OPTION...]

Submits an experiment as a Slurm job array of SHARDS tasks, and a job that merges them into DIR
(default: results/<config's stem>). Prints the two job ids. The same command again resumes.
The program is $RUNNER, or else `runner` on the PATH.

Example: slurm_submit.sh experiments/sbm.toml 20 --set trials=5000 -- --time=2:00:00 --mem=4G
END
}

fail() {
    echo "error: $1" >&2
    exit 2
}

if [[ ${1-} == -h || ${1-} == --help ]]; then usage && exit; fi
if (($# < 2)); then usage >&2 && exit 2; fi
config=$1 shards=$2
shift 2
[[ -f $config ]] || fail "there is no file $config"
[[ $shards =~ ^[1-9][0-9]{0,5}$ ]] || fail "SHARDS must be from 1 to 999999, not $shards"
stem=$(basename -- "$config")
stem=${stem%.*}
out=results/$stem
experiment=("$config")
while (($#)) && [[ $1 != -- ]]; do
    case $1 in
    --allow-commands) experiment+=("$1") && shift && continue ;;
    --out=* | --set=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
    --out | --set) (($# > 1)) || fail "$1 needs a value" ;;
    *) fail "unknown option $1: those for sbatch go after --" ;;
    esac
    if [[ $1 == --out ]]; then out=${2%/}; else experiment+=(--set "$2"); fi
    shift 2
done
if (($#)); then shift; fi
for option; do
    [[ $option != --array* && $option != -a* ]] || fail "SHARDS sets the array, so leave out $option"
done

runner=$(command -v "${RUNNER:-runner}") || fail "cannot find ${RUNNER:-runner}: set RUNNER to its path"
runner=$(realpath -- "$runner")
# A slip in the config should show here, and not once in each task's log.
"$runner" "${experiment[@]}" --out "$out" --dry-run >&2

# Prints a job's script: these words, quoted, and then the shell text in $1.
job_script() {
    printf '#!/usr/bin/env bash\nset -euo pipefail\ncd %q\nexec ' "$PWD"
    printf '%q ' "$runner" "${@:2}"
    echo "$1 --threads \"\$SLURM_CPUS_ON_NODE\""
}

prefix=$(printf %q "$out-shard-")
array=$(
    job_script "--shard \$SLURM_ARRAY_TASK_ID/$shards --out $prefix\$SLURM_ARRAY_TASK_ID-of-$shards" \
        "${experiment[@]}" |
        sbatch --job-name "$stem" "$@" --parsable --array "0-$((shards - 1))"
)
array=${array%%;*}
# After any outcome, so that a lost shard is named by `merge` and leaves no job waiting for ever.
merge=$(
    job_script "$prefix{0..$((shards - 1))}-of-$shards" merge --out "$out" |
        sbatch --job-name "$stem-merge" "$@" --parsable --dependency "afterany:$array"
)
echo "$array ${merge%%;*}"
