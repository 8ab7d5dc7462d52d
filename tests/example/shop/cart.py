from shop.price import discounted, label


class Cart:
    def __init__(self):
        self.prices = []

    def add(self, cents):
        self.prices.append(cents)

    def total(self):
        return sum(self.prices)

    def total_with_coupon(self, percent):
        return discounted(self.total(), percent)

    def receipt(self):
        return [label(cents) for cents in self.prices]
