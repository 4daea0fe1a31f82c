"""Benchmarks. Each figure is a ratio to a peer, measured side by side in one run."""
