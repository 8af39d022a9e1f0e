# Add to .gitlab-ci.yml, and set the variable HQLC_REPOSITORY to hqlc's clone URL.
hqlc:
  image: debian:12
  before_script:
    - apt-get update && apt-get install -y git ca-certificates
    - git clone --depth 1 "$HQLC_REPOSITORY" /opt/hqlc
    - xargs apt-get install -y < /opt/hqlc/.ci/packages
    - cmake -S /opt/hqlc -B /opt/hqlc/build -G Ninja -DHQLC_TESTS=OFF
    - cmake --build /opt/hqlc/build
  script:
    - /opt/hqlc/build/hqlc lint --format gitlab > gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
