"""Training and evaluation. Web processes never import this package or scikit-learn."""
