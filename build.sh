#!/bin/sh
# Installs the Debian packages that are missing and builds build/hqlc.
#   ./build.sh          the program
#   ./build.sh test     the program and its tests, and runs them
# Further arguments go to cmake. BUILD_DIR names another build folder.
set -eu
cd "$(dirname "$0")"
build=${BUILD_DIR:-build}

.ci/install .ci/packages

target=hqlc
if [ "${1:-}" = test ]; then
    target=all
    shift
fi
cmake -S . -B "$build" -G Ninja --log-level=WARNING "$@"
cmake --build "$build" --target "$target"
if [ "$target" = all ]; then
    ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error
fi
