from tools.files import cli

cli()
