"""How good is the model? This package holds the summary, the matrix, the ROC curve and the metrics."""
