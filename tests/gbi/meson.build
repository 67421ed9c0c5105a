suites += {
  'gbi': {
    'sources': files('background.c', 'debug.c', 'encoding.c', 'null.c', 'rig.c', 'scene.c', 'texture.c'),
    'depends': [shared_rcpsim],
  },
}
