import pytest

from mail import outbox
from mail.tasks import send


@pytest.mark.usefixtures("tasks")
def test_send():
    send.delay("ann@example.org")
    assert "ann@example.org" in outbox.SENT


def test_bounce(tasks):
    tasks["mail.tasks.send"].delay("nobody")
    assert "nobody" in outbox.BOUNCED


def test_total(tasks, capsys):
    assert tasks["total"].delay([1, 2]).get() == 3
    assert capsys.readouterr().out == "finished total\n"
