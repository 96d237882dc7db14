#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: cached-cc.sh COMPILER ARGUMENT...
# Compile through ccache.  perf's build names its dependency files inside -Wp options, where
# ccache hashes their absolute paths; in the plain form, two trees can share an object.
arguments=()
for argument; do
	case $argument in
	-Wp,-MD,*) arguments+=(-MD -MF "${argument#-Wp,-MD,}") ;;
	-Wp,-MT,*) ;; # fixdep writes the target itself
	*) arguments+=("$argument") ;;
	esac
done
exec ccache "${arguments[@]}"
