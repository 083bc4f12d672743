"""What the sidebar's editors show."""
