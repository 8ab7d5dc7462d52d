class Invoice:
    def __init__(self, net):
        self.net = net

    @property
    def tax(self):
        return self.net // 5


def heading(title):
    return title.upper()


def summary(values):
    return {"count": len(values), "total": sum(values)}
