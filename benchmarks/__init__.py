"""`make bench`: every feature through HTTP and the command, beside its peers, on loopback. Linux only."""
