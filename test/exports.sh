#!/usr/bin/env bash
# Every symbol that the shared library $1 exports must be declared in the headers under $2.
set -euo pipefail
checked=0
while read -r symbol; do
    checked=$((checked + 1))
    name=${symbol%%[[(]*}
    if [[ $name != cv::pixelops::* && $name != cv::cuda::* ]] || ! grep -rqF -- "${name##*::}(" "$2"; then
        echo "$symbol is exported, but is not in the API"
        exit 1
    fi
done < <(nm -DC --defined-only --format=just-symbols "$1")
[ "$checked" -gt 0 ]
