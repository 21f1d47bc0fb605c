#!/bin/sh
# Usage: nvcc_any_name.sh SOURCE SCRATCH NVCC [OPTION...]
#
# Runs nvcc on SOURCE. nvcc hands file names to a shell unescaped, so a name with a character that
# is special there is compiled from a copy in the folder SCRATCH.
set -eu
source=$1 scratch=$2
shift 2

case $source in -*) source=./$source ;; esac

case $(realpath -- "$source")$source in
*[\"\$\`\\,]*)
    rm -rf "$scratch"
    mkdir -p "$scratch"
    ln -s "$(realpath -- "$(dirname -- "$source")")" "$scratch/folder"
    copy=$scratch/$(printf '%s' "${source##*/}" | tr '"$`\\,' '_____')
    cat -- "$source" >"$copy"
    exec "$@" -I"$scratch/folder" -x cu "$copy"
    ;;
*)
    exec "$@" -x cu "$source"
    ;;
esac
