# Verifies every problem on each push. Copy it to .github/workflows/ in the repository of your problems.
name: verify
on: [push, pull_request]
permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # Set the repository variable DOMARE_GIT to the address that you cloned domare from.
      - run: git clone --depth 1 -- "$DOMARE_GIT" .domare
        env:
          DOMARE_GIT: ${{ vars.DOMARE_GIT }}
      - uses: ./.domare
        with:
          problems: problems/*/
