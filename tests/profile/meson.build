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
      files('causes.c', 'command.c', 'drawing.c', 'exports.c', 'library.c', 'paths.c', 'profiles.c'),
      profiled_programs,
    ],
  },
}

# Debian's own Python is the one that has its Selenium.
test(
  'page',
  find_program('/usr/bin/python3', 'python3'),
  args: [files('page.py'), rcpsim_exe],
  env: rom_cc.found() ? {'PACES_ROM': paces_rom[0].full_path()} : {},
  depends: rom_cc.found() ? paces_rom : [],
  suite: 'page',
  timeout: 900,
)
