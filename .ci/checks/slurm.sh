#!/usr/bin/env bash
exec tests/slurm.sh
