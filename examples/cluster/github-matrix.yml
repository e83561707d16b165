# Grades a contest on four runners of GitHub Actions. Copy it to .github/workflows/ in a private
# repository that has problems/, submissions/ and a Linux build of the judge at bin/judge.
name: grade
on: [push, workflow_dispatch]
permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # With the last run's database, only what has changed is run.
      - uses: actions/cache@v4
        with:
          path: shard/results.sqlite
          key: shard-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: shard-${{ matrix.shard }}-
      # A shard that finished with an incomplete score exits 2. The merge should still run, and says so too.
      - run: >-
          bin/judge grade problems/*/ --submissions submissions --out shard
          --shard ${{ matrix.shard }}/${{ strategy.job-total }} || test -f shard/results.json
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard/results.sqlite
          overwrite: true

  merge:
    needs: grade
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: bin/judge merge shards/* --out results
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: results
          overwrite: true
