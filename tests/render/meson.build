suites += {'render': {'sources': files('canvas.c', 'limits.c', 'pixels.c', 'textures.c')}}
