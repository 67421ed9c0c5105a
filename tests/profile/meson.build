profiled_programs = []
foreach name : ['stalls', 'waits']
  object = custom_target(
    output: name + '.o',
    command: rsp_as + ['-o', '@OUTPUT@', meson.current_source_dir() / name + '.s'],
    depend_files: [files(name + '.s'), rsp_includes],
  )
  profiled_programs += custom_target(
    input: object,
    output: name + '.elf',
    command: (name == 'stalls' ? rsp_ld_bare : rsp_ld) + ['-o', '@OUTPUT@', '@INPUT@'],
  )
endforeach

suites += {
  'profile': {
    'sources': [
      files('causes.c', 'command.c', 'exports.c', 'library.c', 'profiles.c'),
      profiled_programs,
    ],
  },
}
