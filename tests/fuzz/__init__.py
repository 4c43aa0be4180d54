"""Our own parsers on hostile input, under a cap on time and memory."""
