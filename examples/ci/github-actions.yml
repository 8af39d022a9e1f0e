# Save as .github/workflows/hqlc.yml, and set the variable HQLC_REPOSITORY to hqlc's clone URL.
name: hqlc
on: pull_request
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Build hqlc
        env:
          HQLC_REPOSITORY: ${{ vars.HQLC_REPOSITORY }}
        run: |
          apt-get update && apt-get install -y git ca-certificates
          git clone --depth 1 "$HQLC_REPOSITORY" /opt/hqlc
          xargs apt-get install -y < /opt/hqlc/.ci/packages
          cmake -S /opt/hqlc -B /opt/hqlc/build -G Ninja -DHQLC_TESTS=OFF
          cmake --build /opt/hqlc/build
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # --changed-since needs the commit that the branch started from
      - name: Lint what changed
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          /opt/hqlc/build/hqlc lint --format github --changed-since "origin/$GITHUB_BASE_REF"
