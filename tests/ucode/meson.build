ucode_fixtures = []
foreach name : ['asserting', 'stub']
  object = custom_target(
    input: name + '.s',
    output: name + '.o',
    command: rsp_as + ['-o', '@OUTPUT@', '@INPUT@'],
    depend_files: rsp_includes,
  )
  ucode_fixtures += custom_target(
    input: object,
    output: name + '.elf',
    command: rsp_ld + ['-o', '@OUTPUT@', '@INPUT@'],
  )
endforeach

suites += {
  'ucode': {
    'sources': files(
      '../gbi/rig.c',
      'arithmetic.c',
      'assertions.c',
      'backgrounds.c',
      'cost.c',
      'objects.c',
      'stage.c',
      'tasks.c',
    ),
    'c_args': ['-DFIXTURES="@0@"'.format(meson.current_build_dir())],
    'depends': ucode_fixtures,
  },
}
