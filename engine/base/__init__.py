"""What every layer uses: text and its language, numbers, findings, problems, progress and safe file writing."""
