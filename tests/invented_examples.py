"""Invents the laboratory and credit examples. `python -m tests.invented_examples` writes them again."""

import math
from random import Random

from engine.workflow.examples import example_path

# English first, then Portuguese.
SEPSIS = {
    "sample": "amostra", "patient": "paciente", "site": "unidade", "age": "idade", "diagnosis": "diagnóstico",
    "rapid_test": "teste_rápido", "procalcitonin": "procalcitonina", "platelets": "plaquetas",
    "granulation": "granulação", "risk": "risco", "North": "Norte", "South": "Sul", "sepsis": "sepse",
    "no sepsis": "sem sepse", "positive": "positivo", "negative": "negativo", "invalid": "inválido",
}  # fmt: skip
CREDIT = {
    "loan": "contrato", "month": "mês", "amount": "valor", "income": "renda", "home": "moradia",
    "late_payments": "atrasos", "outcome": "situação", "owned": "própria", "rented": "alugada",
    "family": "familiar", "good": "bom", "bad": "mau",
}  # fmt: skip


def logistic(x):
    return 1 / (1 + math.exp(-x))


def sepsis_rows():
    """One marker has a measuring limit, one runs downwards and one is graded. The risks are too high in the South."""
    draw, rows = Random(3), []
    for patient in range(1, 361):
        site = draw.choice(["North", "South"])
        age = draw.randint(2, 17) if draw.random() < 0.1 else round(draw.triangular(18, 92, 62))
        odds = draw.gauss(-1.1, 1.4)
        sick = draw.random() < logistic(odds - 0.8 * (site == "South"))
        level = draw.gauss(0.5 if sick else -2.1, 1.3)
        for _ in range(2 if draw.random() < 0.12 else 1):
            procalcitonin = math.exp(level + draw.gauss(0, 0.3))
            answer = "positive" if draw.random() < (0.93 if sick else 0.04) else "negative"
            grade = min(3, max(0, round(draw.gauss(1.5 if sick else 0.4, 0.9))))
            rows.append(
                {
                    "sample": f"A{len(rows) + 1:03}",
                    "patient": f"P{patient:03}",
                    "site": site,
                    "age": age,
                    "diagnosis": "sepsis" if sick else "no sepsis",
                    "procalcitonin": "<0.05" if procalcitonin < 0.05 else f"{procalcitonin:.2f}",
                    "platelets": round(draw.lognormvariate(5.1 if sick else 5.45, 0.35)),
                    "granulation": "+" * grade or "neg",
                    "rapid_test": "invalid" if draw.random() < 0.025 else answer,
                    "risk": f"{logistic(odds):.3f}",
                }
            )
    return rows


def credit_rows():
    """A higher score is a better payer, and the score weakens in the last month."""
    draw, rows = Random(3), []
    for loan in range(1200):
        month, income = 1 + loan // 200, draw.lognormvariate(8.2, 0.5)
        home, late = draw.choice(["owned", "owned", "rented", "family"]), draw.choice([0, 0, 0, 0, 0, 1, 1, 2, 3])
        odds = -2.8 + 0.85 * late + 0.9 * (home == "rented") - 1.3 * (math.log(income) - 8.2) + draw.gauss(0, 0.7)
        seen = odds + draw.gauss(0, 0.5) if month < 6 else -1.9 + 0.25 * (odds + 1.9) + draw.gauss(0, 1.3)
        rows.append(
            {
                "loan": f"C{loan + 1:04}",
                "month": f"2025-{month:02}",
                "amount": 100 * round(income * draw.uniform(0.8, 3.5) / 100),
                "income": 10 * round(income / 10),
                "home": home,
                "late_payments": late,
                "score": min(1000, max(0, round(440 - 95 * seen))),
                "outcome": "bad" if draw.random() < logistic(odds) else "good",
            }
        )
    return rows


def table(rows, portuguese=None):
    """In Portuguese, as a Brazilian Excel saves it."""
    lines = [list(rows[0]), *([str(cell) for cell in row.values()] for row in rows)]
    if portuguese is None:
        return "".join(",".join(line) + "\n" for line in lines)
    return "".join(";".join(portuguese.get(cell, cell).replace(".", ",") for cell in line) + "\n" for line in lines)


def invented_files():
    return {
        "invented_sepsis.csv": table(sepsis_rows()),
        "sepse_inventada.csv": table(sepsis_rows(), SEPSIS),
        "invented_credit.csv": table(credit_rows()),
        "credito_inventado.csv": table(credit_rows(), CREDIT),
    }


if __name__ == "__main__":
    for name, text in invented_files().items():
        example_path(name).write_text(text, encoding="utf-8", newline="")
