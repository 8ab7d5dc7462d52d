from enum import StrEnum
from typing import Annotated

import typer

app = typer.Typer(add_completion=False)


class Unit(StrEnum):
    KM = "km"
    MILE = "mile"


def positive(value: float):
    if value <= 0:
        raise typer.BadParameter("must be positive")
    return value


@app.command()
def metres(length: Annotated[float, typer.Argument(callback=positive)], unit: Unit = Unit.KM):
    print(length * (1000 if unit is Unit.KM else 1609))


@app.command()
def double(number: int):
    print(number * 2)
