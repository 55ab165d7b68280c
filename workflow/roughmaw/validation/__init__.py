"""Folds and rates of cross-validation, for every job."""
