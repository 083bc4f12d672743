"""The self-check's test tables, one for each feature, with answers that can be worked out on paper.

The self-check tests an installed copy. It writes each table as a CSV file, opens it in the window with the given
command-line options, and compares the numbers. In "truth,test,count yes,yes,10 no,no,19" each space starts a new line,
and a column named count says how many cases its row stands for. A path such as "models/test/metrics/auc/value" is the
keys that lead to one number of the JSON result, where "test" is a model named after its column.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.api.options import Options


@dataclass(frozen=True)
class KnownAnswer:
    """This is a table with its options, the numbers that it must give, and the tab to show it in."""

    name: str
    lines: str  # of a CSV file, with spaces between them
    options: Options
    expected: Mapping[str, object]  # by path in the JSON result
    tab: str = "overview"
    other_files: Mapping[str, str] = field(default_factory=dict)  # lines, by the option that takes the file


KNOWN_ANSWERS = (
    KnownAnswer(
        "counts, exact intervals and criteria",
        "truth,test,count yes,yes,10 no,no,19 no,yes,1",
        Options(interval="exact", require=["sensitivity.low>=0.9", "specificity>=0.9"]),
        {
            "rows/cases": 30,
            "models/test/metrics/sensitivity/low": 0.025 ** (1 / 10),  # Clopper-Pearson bound for 10 of 10
            "models/test/criteria/0/met": False,
            "models/test/criteria/1/met": True,
        },
    ),
    KnownAnswer(
        "answers with no result",  # "invalid" is left out, or in the worst case counted as a miss.
        "truth,test yes,yes yes,yes yes,yes yes,invalid no,no no,no no,no no,yes",
        Options(),
        {"models/test/metrics/sensitivity/value": 1.0, "models/test/no_result/worst_case/sensitivity/value": 3 / 4},
    ),
    KnownAnswer(
        "measuring limits and grades",
        "truth,level,strip yes,>500,+++ yes,500,++ yes,0.01,neg no,<0.01,neg no,<0.01,neg no,3,+",
        Options(truth="truth", score=["level", "strip"]),
        {"models/level/metrics/auc/value": 8 / 9, "models/strip/metrics/auc/value": 7 / 9},
        "compare",
    ),
    KnownAnswer(
        "weighted kappa",
        "truth,test,count low,low,8 low,mid,2 mid,low,2 mid,mid,6 mid,high,2 high,low,1 high,mid,1 high,high,8",
        Options(grades={"truth": ["low", "mid", "high"]}),
        # As statsmodels' cohens_kappa gives them.
        {"models/test/metrics/kappa_linear/value": 2 / 3, "models/test/metrics/kappa_quadratic/value": 30 / 41},
    ),
    KnownAnswer(
        "two tests in series",
        "truth,a,b,count yes,yes,yes,12 yes,yes,no,5 yes,no,yes,3 no,yes,yes,1 no,yes,no,4 no,no,no,15",
        Options(truth="truth", predicted=["a", "b"], count="count", combine="a and b"),
        {"models/a and b/metrics/sensitivity/value": 12 / 20, "models/a and b/metrics/specificity/value": 19 / 20},
        "compare",
    ),
    KnownAnswer(
        "subjects",  # 30 patients with two rows each. The test finds 10 of the 15 who are positive.
        "patient,truth,test "
        + " ".join(2 * [f"p{n},{'yes' if n % 2 else 'no'},{'yes' if n % 3 else 'no'}" for n in range(30)]),
        Options(subject="patient"),
        {"rows/used": 60, "rows/subjects": 30, "models/test/metrics/sensitivity/value": 2 / 3},
    ),
    KnownAnswer(
        "amounts",  # A miss costs 50% of its row's amount, and a false alarm costs 7.
        "truth,test,amount yes,no,1000 yes,no,300 yes,yes,700 no,yes,900 no,no,200",
        Options(amount="amount"),
        {"models/test/metrics/total_cost/value": (1000 + 300) / 2 + 7},
        "cutoff",
        {"costs": "truth,yes,no yes,0,50% no,7,0"},
    ),
    KnownAnswer(
        "a filter on dates, over two files",
        "truth,test,date yes,no,31/01/2025 yes,yes,01/02/2025 no,no,13/02/2025",
        Options(where="date>=2025-02-01"),
        {"rows/used": 3, "rows/filtered": 2, "models/test/metrics/accuracy/value": 2 / 3},
        "data",
        {"append": "truth,test,date no,no,02/01/2025 no,yes,14/03/2025"},
    ),
    KnownAnswer(
        "a join",
        "id,truth a,yes b,yes c,no d,no",
        Options(id="id=barcode", truth="truth", score="level"),
        {"rows/used": 4, "models/level/metrics/auc/value": 3 / 4},
        other_files={"join": "barcode,level d,1 c,3 b,2 a,4"},
    ),
    KnownAnswer(
        "stacked models",
        "model,id,truth,predicted "
        + " ".join(
            # A row for each model and case. "old" is right on the first case alone, and "new" on the other nine.
            f"old,{case},{truth},{truth if case == 0 else wrong} new,{case},{truth},{wrong if case == 0 else truth}"
            for case, (truth, wrong) in enumerate([("yes", "no"), ("no", "yes")] * 5)
        ),
        Options(models_in="model", id="id"),
        {"comparisons/old|new/mcnemar/p": 2 * (1 + 10) / 2**10},  # exact test on 9 against 1 discordant pairs
        "compare",
    ),
    KnownAnswer(
        "calibration, score bands and two cut-offs",
        "truth,risk,count yes,0.1,5 no,0.1,45 yes,0.5,25 no,0.5,25 yes,0.9,45 no,0.9,5",
        Options(truth="truth", score="risk", count="count", score_bands=[0.3, 0.7], rule_out=0.9, rule_in=0.9),
        {
            "models/risk/metrics/calibration_slope/value": 1.0,
            "models/risk/metrics/brier/value": (0.09 + 0.25 + 0.09) / 3,
            "models/risk/metrics/ks/value": (45 - 5) / 75,
            "models/risk/score_bands/0/rate/value": 0.9,
            "models/risk/grey_zone/share/value": 1 / 3,
        },
        "curves",
    ),
    KnownAnswer(
        "a month that awaits its outcomes",  # February's 40 rows have scores, but no true class yet.
        "truth,risk,date "
        + "yes,0.9,2025-01-15 no,0.2,2025-01-20 " * 20
        + ",0.9,2025-02-15 " * 30
        + ",0.2,2025-02-20 " * 10,
        Options(truth="truth", score="risk", threshold=0.5, group="date", bands="month"),
        {"groups/each/0/rows": 40, "groups/each/1/awaiting": 40, "groups/each/1/flagged/value": 30 / 40},
        "groups",
    ),
    KnownAnswer(
        "groups in bands",
        "truth,test,age yes,yes,20 no,no,39 yes,no,40 no,no,55 no,no,71",
        Options(group="age", bands=[40]),
        {"groups/each/0/rows": 2, "groups/each/1/counts/fn": 1, "groups/each/1/counts/tn": 2},
        "groups",
    ),
    KnownAnswer(
        "weak spots",  # The search for subgroups with many errors must find site C, where half the answers are wrong.
        "truth,test,site " + "yes,yes,A no,no,A yes,yes,B no,no,B yes,no,C no,no,C " * 40,
        Options(weak_spots=True),
        {"weak_spots/0/columns/0": "site", "weak_spots/0/rows": 80, "weak_spots/0/error_rate/value": 1 / 2},
        "groups",
    ),
    KnownAnswer(
        "a pruned tree",
        "debt,area,bad,count high,A,yes,40 high,A,no,4 high,B,yes,40 high,B,no,6 low,A,no,50 low,B,no,60",
        Options(target="bad", count="count", method="pruned"),
        {"tree/root": "debt", "tree/leaves": 2, "tree/training_accuracy": 190 / 200},
        "tree",
    ),
)
