def discounted(total, percent):
    return total - total * percent // 100


def label(cents):
    return f"${cents // 100}.{cents % 100:02}"
