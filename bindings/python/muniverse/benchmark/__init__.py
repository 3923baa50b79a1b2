"""Suites of games, and scores on them that anyone can check. docs/benchmark.md describes the protocol."""

from .evaluation import Report, evaluate, verify
from .suites import Suite, suite
from .tools import Reply, Tools

__all__ = ["Reply", "Report", "Suite", "Tools", "evaluate", "suite", "verify"]
