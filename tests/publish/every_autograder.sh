#!/usr/bin/env bash
# Usage, from the checkout's root: every_autograder.sh BUILD LAB...
#
# Makes each lab's autograder, sets it up in Gradescope's layout, and hands in the reference, which
# must get full marks. Each copy borrows the checkout's tools and objects.
set -euo pipefail
build=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"

for lab; do
    root=$scratch/$lab
    course=$root/source/course
    mkdir -p "$root/submission"
    make gradescope BUILD="$build" LAB="${lab#lab}" DEST="$root" >/dev/null
    python3 -m zipfile -e "$root/${lab}_autograder.zip" "$root/source"
    cp "$root/source/run_autograder" "$root"

    ln -s "$PWD/.tools" "$course"
    make -C "$course" need-json >/dev/null
    mkdir "$course/build/obj"
    cp -r "$build/obj/common" "$build/obj/labs" "$course/build/obj"
    find "$course/build/obj" -name '*.about.*' -delete
    find "$course/build/obj" -name '*.d' -exec sed -i "s|$build/|build/|g" {} +
    find "$course/build/obj" -exec touch -d "$(date -Ins)" {} +
    bash "$root/source/setup.sh" >"$root/log" 2>&1 || { cat "$root/log"; exit 1; }

    file=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["file"])' <"$root/source/settings.json")
    cp "solutions/${file#labs/}" "$root/submission"
    bash "$root/run_autograder" >"$root/log" 2>&1
    grep -q '^  "score": 100\b' "$root/results/results.json" || { cat "$root/log"; exit 1; }
    echo "$lab: 100 points"
    rm -rf "$root"
done
