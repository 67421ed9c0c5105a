cli_main = files('main.c')
cli_sources += files('cli.c', 'view.c')
subdir('input')
