# Small programs that the tools carry. Each NAME gives NAME_code.h, with its text and data as arrays.
rsp_objcopy = find_program('mips-linux-gnu-objcopy')
sample_ucode_deps = {}
sample_ucode_elfs = {}
foreach name, link : {'mixer': rsp_ld, 'transform': rsp_ld_bare, 'transfers': rsp_ld_bare}
  object = custom_target(
    output: name + '.o',
    command: rsp_as + ['-o', '@OUTPUT@', meson.current_source_dir() / name + '.s'],
    depend_files: [files(name + '.s'), rsp_includes],
  )
  elf = custom_target(
    input: object,
    output: name + '.elf',
    command: link + ['-o', '@OUTPUT@', '@INPUT@'],
  )
  sample_ucode_elfs += {name: elf}
  sections = []
  foreach section : ['.text', '.data']
    sections += custom_target(
      input: elf,
      output: name + section,
      command: [rsp_objcopy, '-O', 'binary', '-j', section, '@INPUT@', '@OUTPUT@'],
    )
  endforeach
  header = custom_target(
    input: sections,
    output: name + '_code.h',
    command: embed + ['@INPUT@'],
    capture: true,
  )
  sample_ucode_deps += {name: declare_dependency(sources: header, include_directories: '.')}
endforeach
