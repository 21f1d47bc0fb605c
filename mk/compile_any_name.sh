#!/bin/sh
# Usage: compile_any_name.sh LANGUAGE SOURCE SCRATCH COMPILER [OPTION...]
#
# Compiles SOURCE as cu or as c++. nvcc hands file names to a shell unescaped, so a name with a
# character that is special there is compiled from a copy in the folder SCRATCH.
set -eu
language=$1 source=$2 scratch=$3
shift 3

case $source in -*) source=./$source ;; esac

case $(realpath -- "$source")$source in
*[\"\$\`\\,]*)
    rm -rf "$scratch"
    mkdir -p "$scratch"
    ln -s "$(realpath -- "$(dirname -- "$source")")" "$scratch/folder"
    copy=$scratch/$(printf '%s' "${source##*/}" | tr '"$`\\,' '_____')
    cat -- "$source" >"$copy"
    exec "$@" -I"$scratch/folder" -x "$language" "$copy"
    ;;
*)
    exec "$@" -x "$language" "$source"
    ;;
esac
