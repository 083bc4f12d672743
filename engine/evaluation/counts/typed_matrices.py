"""The check on confusion matrices that were typed in."""

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.labels import label_key
from engine.settings import TypedMatrices


def check_matrices(typed: TypedMatrices) -> None:
    size = len(typed.classes)
    if size < 2 or len({label_key(name) for name in typed.classes} - {""}) < size:
        raise Problem(Text("A matrix needs at least two classes, each with a name of its own."))
    if not typed.matrices or len({name.strip() for name, _ in typed.matrices} - {""}) < len(typed.matrices):
        raise Problem(Text("Give each matrix a name of its own."))
    for name, counts in typed.matrices:
        if len(counts) != size or any(len(row) != size for row in counts):
            raise Problem(Text("The matrix {name:q} needs one row and one column for each class.", name=name))
        if not any(map(any, counts)):
            raise Problem(Text("The matrix {name:q} has no counts yet. Type them in.", name=name))
