"""What the tests and the benchmarks share: real servers, a running site and a cast of people."""
