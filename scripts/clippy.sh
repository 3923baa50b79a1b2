#!/usr/bin/env bash
# Stands in for rustc in `make test`, so that a lint fails the build.
# Not sh, which drops Cargo's variables that have a hyphen in their name.
exec clippy-driver "$@" --deny warnings
