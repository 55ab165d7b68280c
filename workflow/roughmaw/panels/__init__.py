"""Small panels of genes: selecting them, and predicting with them."""
