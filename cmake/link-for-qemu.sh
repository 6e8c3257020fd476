#!/usr/bin/env bash
# Runs a link command. A program is then moved aside, and a script that runs it takes its place.
set -euo pipefail

"$@"
[[ " $* " != *" -shared "* ]] || exit 0
while [[ $1 != -o ]]; do shift; done
program=$(realpath "$2")
mv "$program" "$program.aarch64"
printf '#!/bin/bash\nexec %q %q "$@"\n' "$(command -v qemu-aarch64)" "$program.aarch64" >"$program"
chmod +x "$program"
