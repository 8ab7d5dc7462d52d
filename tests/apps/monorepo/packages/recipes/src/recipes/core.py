import units


def weight(ingredients):
    return sum(map(units.to_grams, ingredients))


def shopping_list(ingredients):
    return [ingredient.label() for ingredient in ingredients]
