"""The files that random use opens, and what it types."""

import math
import random
import shutil
from pathlib import Path

import resources
from tests.gui.user import BIOPSIES, EXAMPLES

AWKWARD = ["=cmd()", "<b>x</b>", "R$ 5 a R$ 9", "US$ 5% a US$ 9%", "_x", "../x", "CON", "🙂", "恶性", "A&B", "w" * 500]
TYPED = ["0", "1", "20", "2,5", "-3", "0.37", "1.500", "1e6", "", "much", "inf", "0,05"]
VISITS = "patient_id,visit,actual,score,freq,amount,date"


def studies(draw):
    """Markers with two kits and a risk that is too low, two readers, and loans whose last month has no outcome."""
    markers = ["diagnosis,kit A,kit B,risk,ferritin,albumin,urea,site"]
    readers = ["first reader,second reader"]
    loans = ["actual,predicted,score,amount,month"]
    grades = ["neg", "+", "++", "+++"]
    for row in range(300):
        ill = draw.random() < 0.4
        levels = [draw.gauss(shift * ill, 1) for shift in (1.4, 0.9, 0.6)]
        kits = ["sick" if ill != (draw.random() < 0.15) else "well" for _ in range(2)]
        risk = 1 / (1 + math.exp(3 - 1.4 * levels[0]))
        numbers = [f"{risk:.3f}", *(f"{10 + level:.2f}" for level in levels)]
        markers.append(",".join(["sick" if ill else "well", *kits, *numbers, draw.choice("NS")]))
        grade = draw.randrange(4)
        readers.append(f"{grades[grade]},{grades[min(3, max(0, grade + draw.choice([-1, 0, 0, 0, 1])))]}")
        month = 1 + row // 75
        outcome = "" if month == 4 else "bad" if ill else "good"
        policy = "Refused" if levels[1] > 1 else "Approved"
        loans.append(f"{outcome},{policy},{600 - 50 * levels[0]:.0f},{draw.randint(100, 900)},2025-{month:02}-01")
    tables = {"markers.csv": markers, "readers.csv": readers, "loans.csv": loans}
    return {name: "\n".join(lines) for name, lines in tables.items()}


def write_files(folder):
    draw = random.Random(0)

    def scored(classes, rows):
        for _ in range(rows):
            true = draw.choice(classes)
            weights = [draw.random() + (name == true) * 0.6 for name in classes]
            yield true, classes[weights.index(max(weights))], [round(w / sum(weights), 3) for w in weights]

    two = [f"{t};{p};{s[0]};{draw.gauss(0, 1e3):.1f};{draw.choice(AWKWARD)}" for t, p, s in scored(AWKWARD[1:3], 80)]
    three = [f"{t},{p},{s[0]},{s[1]},{s[2]},{draw.choice('xy?')}" for t, p, s in scored("abc", 60)]
    visits = [
        f"P{n // 2},V{n},{t},{s[0]},{draw.randint(1, 4)},{draw.randint(9, 900)},{draw.randint(1, 28)}/03/2025"
        for n, (t, _, s) in enumerate(scored(["good", "bad"], 80))
    ]
    stacked = [f"{model},{n},{n % 2},{draw.random():.2f}" for model in ("knn", "A&B") for n in range(30)]
    results = [f"B{n:03},{draw.random():.2f}" for n in range(20, 520)]
    laboratory = [
        f"{'sick' if ill else 'well'},{rapid},{'<0.01' if level < 0.01 else '>3' if level > 3 else level},"
        f"{['neg', '+', '++', '+++'][draw.randrange(3) + ill]},{draw.gauss(140 - 20 * ill, 20):.0f},"
        f"{draw.randint(18, 90)},{site},2025-{draw.randint(1, 6):02}-{draw.randint(1, 28):02}"
        for ill, site in ((draw.random() < 0.4, draw.choice("NSE")) for _ in range(240))
        for level in [round(draw.gauss(0.5 + 1.5 * ill, 1), 2)]
        for wrong in [draw.random() < (0.6 if site == "E" else 0.05)]
        for rapid in ["invalid" if draw.random() < 0.05 else "sick" if ill != wrong else "well"]
    ]
    contents = {
        "awkward.csv": "\n".join(["actual;predicted;score <i>$a$;_score;=site()", *two]),
        "three.csv": "\n".join(["actual,predicted,p_a,p_b,p_c,batch", *three]),
        "many.csv": "\n".join(["actual,predicted", *(f"{t},{p}" for t, p, _ in scored(AWKWARD, 90))]),
        "apart.csv": "y,p\nbenign,A\nmalignant,B\nbenign,B\nNA,A\n",
        "one class.csv": "y,p,score\nno,no,.1\nno,no,.2\nno,no,oops\n",
        "edges.csv": "y,score,flat\n1,Inf,2\n1,2,2\n0,3,2\n0,-Inf,2\n1,1e-300,2\n",
        "ragged.csv": "y,p\n1,1\n0,0\n1,0\n0,1,7,7\n1,1\n",
        "empty.csv": "",
        "march.csv": "\n".join([VISITS, *visits[:50]]),
        "april.csv": "\n".join([VISITS, *visits[50:]]),
        "stacked.csv": "\n".join(["model,id,actual,score", *stacked]),
        "laboratory.csv": "\n".join(["diagnosis,predicted,troponin,strip,sodium,age,site,date", *laboratory]),
        "counts.csv": "actual,predicted,n\nyes,yes,55\nyes,no,45\nno,yes,23\nno,no,377\n",
        "instrument.csv": "\n".join(["barcode,marker", *results]),
        "twice.csv": "\n".join(["barcode,marker", *results, results[0]]),
        **studies(draw),
    }
    for name, content in contents.items():
        (folder / name).write_text(content, "utf-8")
    again = [folder / "laboratory.csv"] * 3 + [folder / "march.csv", BIOPSIES, *[folder / "markers.csv"] * 2]
    again += [Path(shutil.copy(file, folder)) for file in sorted((resources.FOLDER / "self_check").glob("*.zsav"))]
    return [
        *(folder / name for name in contents),
        *again,
        BIOPSIES,
        BIOPSIES,
        EXAMPLES / "lentes.csv",
        folder / "gone.csv",
    ]
