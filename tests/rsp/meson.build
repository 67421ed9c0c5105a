suites += {
  'rsp': {
    'sources': files(
      'control.c',
      'disasm.c',
      'dma.c',
      'filter.c',
      'isa.c',
      'lag.c',
      'poll.c',
      'programs.c',
      'properties.c',
      'rig.c',
      'scalar.c',
      'timing.c',
      'transfer.c',
      'translation.c',
      'vector.c',
    ),
    'dependencies': [declare_dependency(link_args: '-Wl,--wrap=mprotect')],
  },
}
