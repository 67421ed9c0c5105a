cli_main = files('main.c')
