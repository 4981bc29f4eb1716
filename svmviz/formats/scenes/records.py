"""What the validation of scenes and of lessons has in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from svmviz.errors import InputError
from svmviz.scene.points import MAX_COORDINATE

Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Id = Annotated[int, Field(ge=0, lt=2**53)]

# A spread or a unit, by which coordinates are divided. No real data's comes near these limits, and
# within them nothing overflows.
LEAST_UNIT, LARGEST_UNIT = 1e-200, 1e100


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid")


def first_problem(error: ValidationError) -> str:
    problem = error.errors(include_input=False)[0]
    where = ".".join(map(str, problem["loc"]))
    return f"{where}: {problem['msg'].removeprefix('Value error, ').rstrip('.')}".removeprefix(": ")


def require(holds: object, what: str) -> None:
    if not holds:
        raise InputError(f"The scene is damaged: {what}.")
