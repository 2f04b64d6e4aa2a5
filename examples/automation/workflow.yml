# Copy this to .github/workflows/. It expects filemill's source in tools/filemill,
# as a submodule or a copy. Bad rows and stale outputs are marked on their lines.
name: Check the data
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: actions/setup-go@v6
        with:
          go-version-file: tools/filemill/go.mod
          cache-dependency-path: tools/filemill/go.sum
      - name: Build filemill
        run: go install -C tools/filemill .
      - name: Check
        run: filemill run data-check/job.yaml --check
