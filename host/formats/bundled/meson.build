bundled_elfs = []
foreach name, elf : ucode_elfs
  bundled_elfs += elf
endforeach

library_sources += files('bundled.c')
foreach name, table : {
  'elfs': [bundled_elfs, embed + ['--table']],
  'sources': [ucode_sources, embed + ['--table', '--root', meson.project_source_root()]],
  'assertions': [ucode_sources, [find_program('sed'), '-E', '-f', files('assertions.sed')]],
}
  library_sources += custom_target(
    input: table[0],
    output: name + '.h',
    command: table[1] + ['@INPUT@'],
    capture: true,
  )
endforeach
