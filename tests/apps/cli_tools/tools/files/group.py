import click


@click.group()
@click.option("--user", default="guest")
@click.pass_context
def cli(context, user):
    """Manage files."""
    context.obj = user


@cli.command()
@click.pass_obj
def who_am_i(user):
    click.echo(user)
