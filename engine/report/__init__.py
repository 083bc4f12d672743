"""Writers: each turns what `engine.features` made into one format, and computes nothing."""
