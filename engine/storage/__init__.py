"""What users keep between runs: saved analyses, tree files and recovery notes."""
