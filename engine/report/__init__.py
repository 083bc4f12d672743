"""Writers: each turns what `engine.present` made into one format, and computes nothing."""
