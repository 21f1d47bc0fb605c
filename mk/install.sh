#!/bin/sh
# Usage: install.sh SIM_DIR PREFIX [TOOLS CUBLAS_HEADERS]
#
# Copies simrun and its libraries to PREFIX/lib/simrun, with a link in PREFIX/bin and a manual page.
# With TOOLS, the copy is for this machine: it keeps its links to the compilers, and gets its own
# copy of whichever the build fetched into that folder. Without, it holds nothing of NVIDIA's.
set -eu
built=$1 prefix=$(realpath -ms -- "$2") tools=${3-} headers=${4-}
home=$prefix/lib/simrun command=$prefix/bin/simrun target=../lib/simrun/simrun

refuse() {
    printf '%s\n' "$1" >&2
    exit 2
}

case $prefix in
*[:\;,\"\$\`\\]*) refuse "$prefix has one of :;,\"\$\`\\ in it, which nvcc or the loader cannot handle. Give another PREFIX." ;;
esac
if { [ -e "$command" ] && [ "$(readlink "$command")" != $target ]; } ||
    { [ -e "$home" ] && [ ! -f "$home/build-hook.so" ]; }; then
    refuse "$prefix has a bin/simrun or lib/simrun that make install did not put there. Move it, or give another PREFIX."
fi
mkdir -p "$prefix/bin" "$prefix/lib" "$prefix/share/man/man1"

# The new files replace the old only when all are there.
draft=$(mktemp -d "$home.XXXXXX")
trap 'rm -rf "$draft"' EXIT
new=$draft/new
mkdir "$new"
cp -R "$built/simrun" "$built/driver" "$new"
cp -RL "$built/gpus" "$new"
for library in "$built"/*.so "$built"/*.so.*[0-9]; do
    cp -P "$library" "$new"
done
mkdir "$new/debug"
cp "$built"/debug/*.so.*[0-9] "$new/debug"
# With this name, -lcublas also links where the toolkit has no cuBLAS.
for library in "$new"/libcublas.so.*; do
    ln -sf "${library##*/}" "$new/libcublas.so"
done

if [ -n "$tools" ]; then
    mkdir "$new/toolchain"
    for name in nvcc g++; do
        program=$(readlink "$built/toolchain/$name")
        inside=$(realpath -ms --relative-base="$tools" -- "$program")
        case $inside in
        /*) ln -s "$program" "$new/toolchain/$name" ;;
        *)
            cp -a "$tools/${inside%%/*}/." "$new/toolchain/${inside%%/*}"
            ln -s "$inside" "$new/toolchain/$name"
            ;;
        esac
    done
    if [ -d "$headers" ]; then
        mkdir "$new/include"
        cp "$headers"/cublas*.h "$new/include"
    fi
fi

if [ -e "$home" ]; then mv "$home" "$draft/old"; fi
mv "$new" "$home"
ln -sfn $target "$command"
cp common/sim/run/simrun.1 "$prefix/share/man/man1"

if [ -n "$tools" ]; then
    printf 'Installed %s\n' "$command"
    case :$PATH: in
    *:"$prefix/bin":*) ;;
    *) printf 'Add %s to your PATH, to run it by name.\n' "$prefix/bin" ;;
    esac
fi
