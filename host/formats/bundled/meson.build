bundled_files = ucode_sources
foreach name, elf : ucode_elfs
  bundled_files += elf
endforeach

library_sources += files('bundled.c')
library_sources += custom_target(
  input: bundled_files,
  output: 'tables.c',
  command: [
    python,
    files('embed.py'),
    ['--output', '@OUTPUT@'],
    ['--root', meson.project_source_root()],
    '@INPUT@',
  ],
)
