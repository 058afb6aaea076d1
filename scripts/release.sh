#!/usr/bin/env bash
# Builds dist/runner-VERSION-TARGET.tar.gz, and keeps it only if it works in an empty folder.
set -euo pipefail

if (($#)); then echo "Usage: release.sh (builds and tries dist/runner-VERSION-TARGET.tar.gz)" >&2 && exit 2; fi
cd "$(dirname -- "${BASH_SOURCE[0]}")/.."
target_dir=${CARGO_TARGET_DIR:-target}
cargo build --release --locked --target-dir "$target_dir"
binary=$target_dir/release/runner
version=$("$binary" --version)
name=runner-${version##* }-$(rustc --print host-tuple)

scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
mkdir -p "$scratch/$name" "$scratch/empty" dist
cp -- "$binary" "$scratch/$name/"
# The font's licence keeps its path, to which the docs link.
tar -cf - README.md LICENSE docs crates/plot/assets/FONT-LICENSE.txt | tar -xf - -C "$scratch/$name"
tar -czf "$scratch/$name.tar.gz" -C "$scratch" "$name"

(
    cd "$scratch/empty"
    tar -xzf "../$name.tar.gz"
    "./$name/runner" init
    "./$name/runner" experiments/sbm.toml --set trials=2
    for file in trials.csv verdicts.csv theorem1.pdf; do
        if [[ ! -s results/sbm/$file ]]; then echo "error: the run wrote no $file" >&2 && exit 1; fi
    done
) >&2
mv -- "$scratch/$name.tar.gz" dist/
echo "dist/$name.tar.gz"
