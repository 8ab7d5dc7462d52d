from hypothesis import strategies as st

from spans import Span


@st.composite
def ordered_spans(draw):
    start = draw(st.integers(0, 9))
    return Span(start, start + draw(st.integers(0, 9)))


st.register_type_strategy(Span, ordered_spans())
