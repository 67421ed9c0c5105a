ucode_fixtures = []
foreach name : ['asserting', 'partner', 'stub']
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

drop_ins = []
foreach name, object : ucode_objects
  drop_ins += object
endforeach

suites += {
  'ucode': {
    'sources': files(
      '../gbi/rig.c',
      'arithmetic.c',
      'assertions.c',
      'backgrounds.c',
      'cost.c',
      'drop_in.c',
      'objects.c',
      'stage.c',
      'swap.c',
      'tasks.c',
    ),
    'c_args': ['-DFIXTURES="@0@"'.format(meson.current_build_dir())],
    'depends': ucode_fixtures + drop_ins,
  },
  'ucode2': {
    'sources': files('../gbi/rig.c', 'cost.c', 'family.c', 'stage.c', 'tasks.c'),
    'c_args': ['-DF3DEX_GBI_2', '-DFIXTURES="@0@"'.format(meson.current_build_dir())],
    'depends': ucode_fixtures,
  },
}
