import json
from dataclasses import dataclass
from importlib.resources import files


@dataclass
class Quantity:
    amount: int
    unit: str

    def label(self):
        return f"{self.amount} {self.unit}"


def to_grams(quantity):
    factors = json.loads(files("units").joinpath("factors.json").read_text())
    return quantity.amount * factors[quantity.unit]
