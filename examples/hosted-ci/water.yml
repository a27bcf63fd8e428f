# For GitHub Actions, as .github/workflows/water.yml. It expects scenes in water/, the .deb in tools/, and water.lock
# from `ripplebake lock baked -o water.lock`. The job fails if a scene does, or if an asset differs from the lock.
name: water
on: [push, pull_request]
jobs:
  bake:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ./tools/ripplebake_*.deb
      # With the last run's bakes at hand, only what has changed is made again.
      - uses: actions/cache@v4
        with:
          path: baked
          key: water-${{ hashFiles('water/**', 'tools/*.deb') }}
          restore-keys: water-
      - run: ripplebake batch water -o baked --backend cpu --verify --junit bakes.xml
      - run: ripplebake lock baked --check water.lock
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: water
          path: |
            baked
            bakes.xml
