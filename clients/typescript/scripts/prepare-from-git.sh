#!/bin/sh
# Builds the package for the package.json at the top of the repository.
set -eu
cd "$(dirname "$0")/.."
# Installing a dependency must not change the system, so a missing compiler is only named.
export SLIDEBOX_INSTALL_NOTHING=1
# npm hands its own settings down, and the build needs its tools here, whatever those are.
npm ci --include=dev --no-global --no-audit --no-fund
npm run build
cp -R dist ../..
