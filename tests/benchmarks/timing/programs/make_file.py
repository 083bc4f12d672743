"""Writes one seeded file: `make_file.py KIND SIZE PATH`."""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

ROWS_OF_MODELS = 200_000
ROWS_A_GROUP = 500
ROWS_OF_COLUMNS = 500
random = np.random.default_rng(7)


def words(codes, names):
    return pa.array(names).take(codes.astype(np.int32))


def model(sick, names=("healthy", "sick")):
    """A prediction, and the eight-decimal score that it was cut from."""
    score = np.clip(1 / (1 + np.exp(1.2 - 1.5 * sick - random.normal(size=len(sick)))), 1e-8, 1 - 1e-8)
    digits = np.round(score * 10**8).astype(np.int64)
    text = pc.binary_join_element_wise("0.", pc.utf8_lpad(pa.array(digits).cast(pa.string()), 8, "0"), "")
    return words(digits >= 5 * 10**7, names), text


def screening(rows, names=("healthy", "sick")):
    sick = random.random(rows) < 0.2
    predicted, score = model(sick, names)
    return {"id": np.arange(1, rows + 1), "truth": words(sick, names), "predicted": predicted, "score": score}


def brazilian(rows):
    table = screening(rows, ("saudável", "doente"))
    table["score"] = pc.replace_substring(table["score"], ".", ",")
    return dict(zip(("id", "diagnóstico", "previsão", "pontuação"), table.values(), strict=True))


def columns(count):
    table = screening(ROWS_OF_COLUMNS)
    for at in range(count - len(table)):
        values = random.random(ROWS_OF_COLUMNS)
        table[f"x{at}"] = values.round(4) if at % 2 else words(values * 3, ("north", "south", "east"))
    return table


def models(count, rows=ROWS_OF_MODELS):
    sick = random.random(rows) < 0.2
    table = {"truth": words(sick, ("healthy", "sick"))}
    for at in range(count):
        table[f"predicted_{at}"], table[f"score_{at}"] = model(sick)
    return table


def many_markers(count, rows=500):
    sick = random.random(rows) < 0.4
    table = {"truth": words(sick, ("healthy", "sick"))}
    for at in range(count):
        table[f"marker_{at}"] = (10 + random.normal(size=rows) + sick * random.uniform(0.2, 1.2)).round(3)
    return table


def groups(count):
    """The rows grow with the groups, so that a pass over all the rows for each group would show."""
    places = random.integers(count, size=count * ROWS_A_GROUP)
    return screening(len(places)) | {"site": words(places, [f"site {at}" for at in range(count)])}


def patients(rows):
    table = screening(rows)
    table["id"] = pc.binary_join_element_wise("S", pa.array(table["id"]).cast(pa.string()), "")
    days = [f"{day:02}/{month:02}/2025" for month in range(1, 13) for day in range(1, 29)]
    return table | {
        "age": random.integers(1, 95, rows),
        "site": words(random.integers(5, size=rows), ("north", "south", "east", "west", "centre")),
        "date": words(random.integers(len(days), size=rows), days),
    }


def attributes(rows):
    """Twenty other columns: words, whole numbers and fractions. The model runs backwards in one spot."""
    sick, codes, ages = random.random(rows) < 0.2, random.integers(4, size=rows), random.integers(18, 90, rows)
    predicted, score = model(np.where((codes == 0) & (ages >= 70), ~sick, sick))
    table = {"truth": words(sick, ("healthy", "sick")), "predicted": predicted, "score": score}
    table |= {"x0": words(codes, list("abcd")), "x1": ages}
    for at in range(2, 20):
        values = random.random(rows)
        table[f"x{at}"] = (words(values * 6, list("abcdef")), (values * 500).astype(int), values.round(4))[at % 3]
    return table


def diagnoses(rows):
    return {name: cells for name, cells in patients(rows).items() if name not in ("predicted", "score")}


def results(rows):
    """The columns that `diagnoses` lacks, in another order of rows."""
    table, order = patients(rows), random.permutation(rows)
    return {"barcode": table["id"].take(order)} | {name: table[name].take(order) for name in ("predicted", "score")}


def loans(rows):
    """Ten rows a borrower, on average."""
    table = screening(rows)
    del table["id"], table["predicted"]
    return table | {"owner": random.integers(rows // 10, size=rows), "stake": random.lognormal(8, 1, rows).round(2)}


def shares(_):
    return {"true": ["sick", "healthy"], "sick": ["15", "15"], "healthy": ["60%", "-10%"]}


def counted(cases):
    """Ten rows."""
    table = {"truth": words(np.arange(10) % 2, ("healthy", "sick")), "score": np.arange(1, 11) / 11}
    return table | {"cases": np.full(10, cases // 10)}


def costs(classes):
    names = [f"c{at}" for at in range(classes)]
    return {"true": names} | {name: random.integers(200, size=classes) for name in names}


def many_classes(classes):
    """Twenty rows a class, of which about 70% are predicted rightly."""
    true = np.arange(20 * classes) % classes
    predicted = np.where(random.random(len(true)) < 0.7, true, random.integers(classes, size=len(true)))
    names = [f"c{at}" for at in range(classes)]
    return {"truth": words(true, names), "predicted": words(predicted, names)}


def learning(rows, values):
    """Ten attributes. Four of them decide the class, which is then flipped in a tenth of the rows."""
    codes = random.integers(4, size=(10, rows))
    yes = ((codes[0] == codes[1]) | ((codes[2] > 1) & (codes[3] != 0))) ^ (random.random(rows) < 0.1)
    return {f"a{at}": words(some, values) for at, some in enumerate(codes)} | {"class": words(yes, ("no", "yes"))}


def markers(rows):
    """Ten measurements that share some of their noise, and rise with the class by different amounts."""
    yes = random.random(rows) < 0.3
    values = np.outer(np.linspace(0, 0.9, 10), yes) + 0.6 * random.normal(size=rows) + random.normal(size=(10, rows))
    return {f"m{at}": some.round(3) for at, some in enumerate(values)} | {"class": words(yes, ("no", "yes"))}


KINDS = {
    make.__name__: make for make in (screening, brazilian, columns, models, groups, patients, diagnoses, results)
} | {
    **{make.__name__: make for make in (loans, shares, counted, markers, many_markers)},
    "costs": costs,
    "many_classes": many_classes,
    "attributes": attributes,
    "one_model": lambda rows: models(1, rows),
    "words": lambda rows: learning(rows, ("red", "green", "blue", "white")),
    "digits": lambda rows: learning(rows, ("1", "2", "3", "4")),
}


def write(kind, size, path):
    table, body = pa.table(KINDS[kind](size)), pa.BufferOutputStream()
    separator = ";" if kind == "brazilian" else ","
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=separator, quoting_style="none")
    pyarrow.csv.write_csv(table, body, options)
    content = f"{separator.join(table.column_names)}\n".encode() + body.getvalue().to_pybytes()
    path.write_bytes(content.decode().replace("\n", "\r\n").encode("cp1252") if kind == "brazilian" else content)


if __name__ == "__main__":
    write(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
