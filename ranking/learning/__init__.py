"""Training and evaluation. Web processes never import this, or scikit-learn with it."""
