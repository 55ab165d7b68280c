"""Noisy or shallow long reads, pooled by organism."""
