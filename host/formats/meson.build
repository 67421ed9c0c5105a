library_deps += dependency('minizip')

library_sources += files(
  'archive.c',
  'armips.c',
  'buttons.c',
  'capture_file.c',
  'elf_file.c',
  'file.c',
  'identify.c',
  'image.c',
  'kind.c',
  'memory.c',
  'names.c',
  'program.c',
  'rdp_dump.c',
  'rom.c',
  'sources.c',
  'symbol_table.c',
  'symbols.c',
  'task_search.c',
  'text.c',
  'ucode.c',
  'ucode_dwarf.c',
  'ucode_elf.c',
  'ucode_open.c',
  'ucode_tables.c',
)
subdir('bundled')
