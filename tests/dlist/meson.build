walkers = []
foreach name, flags : {
  'fifo': [],
  'xbus': ['--defsym=XBUS=1'],
  'eager': ['--defsym=EAGER=1'],
  'unbatched': ['--defsym=BATCH_SIZE=8'],
}
  object = custom_target(
    output: name + '.o',
    command: rsp_as + flags + ['-o', '@OUTPUT@', meson.current_source_dir() / 'walker.s'],
    depend_files: [files('walker.s'), rsp_includes],
  )
  walkers += custom_target(
    input: object,
    output: name + '.elf',
    command: rsp_ld + ['-o', '@OUTPUT@', '@INPUT@'],
  )
endforeach

suites += {'dlist': {'sources': [files('names.c', 'tracker.c'), walkers]}}
