# Verifies every problem on each push. Copy it to .github/workflows/ in the repository of your problems.
name: verify
on: [push, pull_request]

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          # The judge itself, and the submissions that it has built.
          path: |
            ~/.cargo/bin/judge
            ~/.cargo/bin/solver
            ~/.cargo/.crates*
            ~/.cache/domare
          key: domare-${{ github.sha }}
          restore-keys: domare-
      # Set the repository variable DOMARE_GIT to the address that you cloned domare from.
      - run: cargo install --locked --git "$DOMARE_GIT" domare
        env:
          DOMARE_GIT: ${{ vars.DOMARE_GIT }}
      - run: judge verify problems/*/
