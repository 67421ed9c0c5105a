suites += {
  'gbi': {
    'sources': files('background.c', 'debug.c', 'encoding.c', 'rig.c', 'scene.c', 'texture.c'),
  },
}
