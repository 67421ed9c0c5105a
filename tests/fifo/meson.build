writers = []
foreach name, flags : {'careful': [], 'careless': ['--defsym=CARELESS=1']}
  object = custom_target(
    output: name + '.o',
    command: rsp_as + flags + ['-o', '@OUTPUT@', meson.current_source_dir() / 'writer.s'],
    depend_files: [files('writer.s'), rsp_includes],
  )
  writers += custom_target(
    input: object,
    output: name + '.elf',
    command: rsp_ld + ['-o', '@OUTPUT@', '@INPUT@'],
  )
endforeach

suites += {'fifo': {'sources': [files('sweep.c', 'verdict.c'), writers, walkers]}}
