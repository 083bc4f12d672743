"""The command line, drawing only the charts that version 1.0 had, so that the ratio's work stays the same."""

import sys

import main
from engine.features.outputs.document import Document

ADDED = {"row_flow", "ks", "score_bands", "decision_curve"}
blocks = Document.blocks
Document.blocks = lambda document, kind: [block for block in blocks(document, kind) if block.key not in ADDED]
sys.exit(main.main())
