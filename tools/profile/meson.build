cli_commands += ['profile']
cli_sources += files(
  'activity.c',
  'annotate.c',
  'baseline.c',
  'budget.c',
  'callgrind.c',
  'chrome.c',
  'command.c',
  'html.c',
  'json.c',
  'options.c',
  'pass.c',
  'run.c',
  'summary.c',
  'tables.c',
  'timeline.c',
)
cli_sources += custom_target(
  input: [
    'page/page.html',
    'page/style.css',
    'page/elements.js',
    'page/timeline.js',
    'page/listing.js',
    'page/report.js',
  ],
  output: 'page.h',
  command: embed + ['--table', '@INPUT@'],
  capture: true,
)
