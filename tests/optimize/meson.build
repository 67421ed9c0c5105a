suites += {
  'optimize': {
    'sources': files(
      '../rsp/programs.c',
      '../rsp/rig.c',
      'command.c',
      'compare.c',
      'properties.c',
      'prove.c',
      'timing.c',
      'workshop.c',
    ),
    'depends': [ucode_elfs['s2dex']],
  },
}
