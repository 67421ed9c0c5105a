suites += {'golden': {'sources': files('golden.c', 'rdp.c', 'rsp.c', '../rsp/rig.c', 's2dex.c', 's2dex_frames.c')}}
suites += {
  'golden2': {'sources': files('golden.c', 's2dex.c', 's2dex_frames.c'), 'c_args': ['-DF3DEX_GBI_2']},
}
