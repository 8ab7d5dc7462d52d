from units.core import Quantity, to_grams

__all__ = ["Quantity", "to_grams"]
