"""What is counted from the cases, once. Metrics, cut-offs and curves read these counts."""
