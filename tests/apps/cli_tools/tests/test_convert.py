from typer.testing import CliRunner

from tools.convert import app


def test_miles():
    assert CliRunner().invoke(app, ["metres", "2", "--unit", "mile"]).output == "3218.0\n"


def test_zero():
    assert CliRunner().invoke(app, ["metres", "0"]).exit_code == 2


def test_double():
    assert CliRunner().invoke(app, ["double", "2"]).output == "4\n"
