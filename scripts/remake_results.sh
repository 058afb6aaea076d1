#!/usr/bin/env bash
set -euo pipefail

usage() {
    cat <<'END'
Usage: remake_results.sh [--scaling]

Remakes everything under results/ from nothing, and prints the time of each step.
results/scaling holds timings of this machine, and is remade only with --scaling.
END
}

case $* in
"" | --scaling) ;;
-h | --help) usage && exit ;;
*) usage >&2 && exit 2 ;;
esac
cd "$(dirname -- "${BASH_SOURCE[0]}")/.."
target_dir=${CARGO_TARGET_DIR:-target}
examples=(mizutani_2014 lecture)
failures=0

# Runs a command and prints its time. The command's own output goes to standard error.
step() {
    local name=$1 start=$SECONDS status=0 outcome=
    "${@:2}" >&2 || status=$?
    if ((status)); then outcome="  failed with status $status" failures=$((failures + 1)); fi
    printf '%-16s %5d s%s\n' "$name" $((SECONDS - start)) "$outcome"
}

venv=$(realpath -m -- "$target_dir")/venv-data
make_data() {
    python3 -m venv "$venv" &&
        "$venv/bin/python" -m pip install --quiet igraph networkit networkx scikit-learn &&
        "$venv/bin/python" scripts/export_data.py &&
        "$venv/bin/python" scripts/make_lfr.py
}

step build cargo build --release --locked --target-dir "$target_dir" --workspace --bin runner \
    "${examples[@]/#/--example=}"
step data make_data
((failures == 0)) || exit 1
for config in experiments/*.toml; do
    PATH=$venv/bin:$PATH step "$(basename "$config" .toml)" \
        "$target_dir/release/runner" "$config" --fresh --allow-commands
done
for example in "${examples[@]}"; do
    step "$example" "$target_dir/release/examples/$example"
done
if (($#)); then step scaling python3 scripts/benchmark.py --scaling; fi
printf '%-16s %5d s\n' total "$SECONDS"
((failures == 0))
