if has_plugin
  suites += {
    'plugin': {
      'sources': files('../formats/frame.c', 'plugin.c'),
      'dependencies': [cc.find_library('dl')],
      'depends': [plugin_module] + load_fixtures,
    },
  }
endif
