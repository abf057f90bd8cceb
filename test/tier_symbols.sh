#!/usr/bin/env bash
# An inline function that a higher tier's object exports under a shared name could be the copy that
# the linker keeps for every caller, and then crashes on an older CPU.
set -euo pipefail
checked=0
for object; do
    [[ $object == *.Avx*.cpp.o ]] || continue
    checked=$((checked + 1))
    if nm -C --defined-only "$object" | grep ' W ' | grep -v 'Avx\|Tier)[12]'; then
        echo "$object exports the functions above under names that other tiers share"
        exit 1
    fi
done
[ "$checked" -gt 0 ]
