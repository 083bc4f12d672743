"""The section that tells an auditor who was judged, and how."""

from dataclasses import replace

from engine.analysis import Analysis
from engine.features.blocks import Blocks
from engine.features.methods.paragraph import methods
from engine.features.rows.account import account_grid
from engine.features.rows.flow_chart import flow_chart


def methods_blocks(analysis: Analysis) -> Blocks:
    account = account_grid(analysis)
    yield from (flow_chart(analysis), account and replace(account, printed=False), methods(analysis))
