cli_sources += files(
  'addresses.c',
  'backtrace.c',
  'debug.c',
  'elf_writer.c',
  'helper_elf.c',
  'label_elf.c',
  'link.c',
  'monitor.c',
  'registers.c',
  'session.c',
  'timeline.c',
  'transfer.c',
)
cli_commands += ['debug']
