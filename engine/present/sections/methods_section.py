"""The section that tells an auditor who was judged, and how."""

from dataclasses import replace

from engine.analysis import Analysis
from engine.present.blocks import Blocks
from engine.present.rows.account import account_grid
from engine.present.rows.flow_chart import flow_chart
from engine.present.sections.methods import methods


def methods_blocks(analysis: Analysis) -> Blocks:
    account = account_grid(analysis)
    yield from (flow_chart(analysis), account and replace(account, printed=False), methods(analysis))
