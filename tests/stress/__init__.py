"""Mixed load and faults against a real server on loopback, and then an audit of all that it kept. Linux only."""
