from hypothesis import given
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from spans import Span, Stack, Style, clamp


@given(...)
def test_length(span: Span):
    assert span.length() >= 0


@given(st.builds(Style))
def test_style(style):
    assert style.bold in (True, False)


@given(number=st.integers())
def test_clamp(number):
    assert clamp(number, 5) <= 5


class StackMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = Stack()

    @rule(item=st.integers())
    def push(self, item):
        self.stack.push(item)
        assert self.stack.top() == item


TestStack = StackMachine.TestCase
