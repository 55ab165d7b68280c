"""Threads, compiled kernels and their cache, and bits."""
