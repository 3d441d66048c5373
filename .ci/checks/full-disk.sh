#!/usr/bin/env bash
exec tests/full-disk.sh
