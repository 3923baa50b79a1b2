"""Comparing this checkout with a build of a release, on this machine."""
