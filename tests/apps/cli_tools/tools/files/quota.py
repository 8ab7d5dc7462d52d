import click

from tools.files.group import cli


class Size(click.ParamType):
    name = "size"

    def convert(self, value, param, ctx):
        return int(value.removesuffix("k")) * 1024


@cli.command("quota")
@click.argument("size", type=Size())
def set_quota(size):
    """Set the quota."""
    click.echo(f"{size} bytes")
