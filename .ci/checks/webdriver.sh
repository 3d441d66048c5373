#!/usr/bin/env bash
# Runs the page's main paths in Firefox and WebKit, and has the two play each other through loa-server.
set -euo pipefail
source .ci/env.sh

export PATH=$PATH:$LOA_CACHE/geckodriver/bin
if ! command -v geckodriver >/dev/null; then
    if ! command -v micromamba >/dev/null; then
        echo "skipped: there is no geckodriver, and no micromamba to install it"
        exit 0
    fi
    micromamba create --yes --quiet --prefix "$LOA_CACHE/geckodriver" --channel conda-forge geckodriver
fi
if ! hash firefox-esr WebKitWebDriver xvfb-run xauth 2>/dev/null; then
    apt-get update -qq
    apt-get install --yes -qq --no-install-recommends firefox-esr webkit2gtk-driver xvfb xauth >/dev/null
fi

scripts/build-web.sh
cd crates/web
xvfb-run --auto-servernum node --test tests/other-browsers/main-paths.js
