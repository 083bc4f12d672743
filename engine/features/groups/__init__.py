"""The Groups tab."""
