mixer_object = custom_target(
  output: 'mixer.o',
  command: rsp_as + ['-o', '@OUTPUT@', meson.current_source_dir() / 'mixer.s'],
  depend_files: [files('mixer.s'), rsp_includes],
)
mixer_elf = custom_target(
  input: mixer_object,
  output: 'mixer.elf',
  command: rsp_ld + ['-o', '@OUTPUT@', '@INPUT@'],
)
mixer_dep = declare_dependency(
  sources: custom_target(
    input: mixer_elf,
    output: 'mixer_code.h',
    command: rsp_embed + ['@INPUT@'],
    capture: true,
  ),
  include_directories: include_directories('.'),
)
