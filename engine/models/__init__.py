"""Ways to make a model: each is fitted, predicts and describes itself, and one validation judges them all."""
