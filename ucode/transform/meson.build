transform_object = custom_target(
  output: 'transform.o',
  command: rsp_as + ['-o', '@OUTPUT@', meson.current_source_dir() / 'transform.s'],
  depend_files: [files('transform.s'), rsp_includes],
)
transform_elf = custom_target(
  input: transform_object,
  output: 'transform.elf',
  command: rsp_ld_bare + ['-o', '@OUTPUT@', '@INPUT@'],
)
transform_code = custom_target(
  input: transform_elf,
  output: 'transform_code.h',
  command: rsp_embed + ['@INPUT@'],
  capture: true,
)
transform_include = include_directories('.')
