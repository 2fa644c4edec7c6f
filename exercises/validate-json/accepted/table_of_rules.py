# This answer has a table of rules, and reports all the wrong fields in one error.
import json
import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Product:
    name: str
    price: float
    stock: int


RULES = {
    "name": lambda value: type(value) is str and value != "",
    "price": lambda value: type(value) in (int, float) and 0 <= value < math.inf,
    "stock": lambda value: type(value) is int and value >= 0,
}


def parse_product(text):
    data = json.loads(text)
    if not isinstance(data, dict):
        raise ValueError(f"Expected an object, not {type(data).__name__}")
    if bad := [field for field, is_sound in RULES.items() if not is_sound(data.get(field))]:
        raise ValueError(f"Missing or wrong: {', '.join(bad)}")
    return Product(**{field: data[field] for field in RULES})
