"""Methods' names as readers know them."""

LABELS = {
    "pnn": "PNN", "knn": "k-NN", "rdp": "RDP", "smaw": "sMAW", "euclidean": "Euclidean",
    "nn": "NN", "j48": "J48", "fnn": "FNN", "forest": "Forest", "boosting": "Boosting",
    "svm": "SVM", "frnn": "FRNN", "vqnn": "VQNN", "owa": "OWA",
    "none": "none", "gsfr": "GSFR", "cfs": "CFS", "cse": "CSE", "pca": "PCA", "wse": "WSE",
    "random": "Random", "panel": "Panel",
}  # fmt: skip

# The cancer comparison's protocols. "Published" would be taken for the paper's own numbers.
PROTOCOL_LABELS = {
    "published": "Selected on all samples",
    "nested": "Selected inside each fold",
    "test": "Separate test file",
}
