"""gerenuk's benchmark: real projects, oracles that owe nothing to the analysis, and peers."""
