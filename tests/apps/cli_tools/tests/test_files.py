import subprocess
import sys

from click.testing import CliRunner

from tools.files import cli


def output(*args):
    return CliRunner().invoke(cli, args).output


def test_user():
    assert output("who-am-i") == "guest\n"


def test_quota():
    assert output("quota", "2k") == "2048 bytes\n"


def test_help():
    assert "Set the quota." in output("--help")


def test_as_module():
    assert subprocess.check_output([sys.executable, "-m", "tools", "who-am-i"]) == b"guest\n"
