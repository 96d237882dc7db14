#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The perf of auxlens, which finds the dlfilters of auxlens by their names
home=$(dirname "$(readlink -f "$0")")/../lib/auxlens
PERF_EXEC_PATH=$home exec "$home/perf" "$@"
