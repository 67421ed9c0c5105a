cli_sources += files(
  'addresses.c',
  'debug.c',
  'label_elf.c',
  'link.c',
  'monitor.c',
  'registers.c',
  'session.c',
  'timeline.c',
  'transfer.c',
)
cli_commands += ['debug']
