"""Timings and results on real data. Run each as `python -m benchmarks.NAME`."""
