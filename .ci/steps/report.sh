#!/usr/bin/env bash
# Lints the scripts of the report and of the server, and uses their pages in headless Chromium.
set -euo pipefail

CHROMIUM=$(command -v chromium)
export CHROMIUM

# Node finds packages beside a script, so the work is done on a copy, which keeps them out of the sources.
work=$DOMARE_CI_TOOLS/report
mkdir -p "$work"
rm -rf "$work"/*.js "$work/script"
cp -r tests/report/. src/contest/html/script "$work"
cp src/server/pages/live.js "$work/script"
cd "$work"
npm ci --ignore-scripts --no-audit --no-fund

node_modules/.bin/eslint --max-warnings 0 .
node_modules/.bin/tsc --allowJs --checkJs --strict --noUncheckedIndexedAccess --noEmit \
    --target es2022 --module es2022 --moduleResolution bundler script/*.js
for tests in *.test.js; do
    node --test --test-reporter spec "$tests"
done
