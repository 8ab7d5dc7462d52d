from dataclasses import dataclass


@dataclass
class Span:
    start: int
    stop: int

    def length(self):
        return self.stop - self.start


@dataclass
class Style:
    bold: bool


class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def top(self):
        return self.items[-1]


def clamp(number, limit):
    return min(number, limit)
