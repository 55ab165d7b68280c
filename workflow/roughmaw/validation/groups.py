"""Folds and shuffled labels that respect groups of related samples."""

import numpy as np


def group_folds(labels: np.ndarray, folds: int, seed: int, groups: np.ndarray) -> np.ndarray:
    """Each sample's fold. Groups stay whole, and the classes are spread as evenly as they allow."""
    group_of = np.unique(groups, return_inverse=True)[1]
    class_of = np.unique(labels, return_inverse=True)[1]
    makeup = np.zeros((group_of.max() + 1, class_of.max() + 1))
    np.add.at(makeup, (group_of, class_of), 1 / np.bincount(class_of)[class_of])
    order = np.random.default_rng(seed).permutation(len(makeup))
    order = order[np.argsort(-np.bincount(group_of)[order], kind="stable")]
    filled, fold_of_group = np.zeros((folds, makeup.shape[1])), np.empty(len(makeup), np.int64)
    for group in order:  # largest first, each to the fold that has least of its classes
        fold_of_group[group] = np.lexsort((filled.sum(axis=1), filled @ makeup[group]))[0]
        filled[fold_of_group[group]] += makeup[group]
    return fold_of_group[group_of]


def shuffled(codes: np.ndarray, groups: np.ndarray | None, rng: np.random.Generator) -> np.ndarray:
    """Labels that say nothing of the samples, but go with the groups as the true ones do.

    Each group takes the labels of a random group, in a random order. So replicates still share a
    label, and a patient's tumour and normal still differ.
    """
    if groups is None:
        return rng.permutation(codes)
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    drawn = np.empty_like(codes)
    for own, donor in zip(members, rng.permutation(len(members)), strict=True):
        drawn[own] = np.resize(rng.permutation(codes[members[donor]]), len(own))
    return drawn
