- id: filemill
  name: filemill
  description: Fail if the job in args would change anything, or reports an error
  entry: filemill run --check
  language: golang
  pass_filenames: false
  always_run: true
  require_serial: true
- id: filemill-fix
  name: filemill (fix)
  description: Apply the job in args
  entry: filemill run --yes
  language: golang
  pass_filenames: false
  always_run: true
  require_serial: true
