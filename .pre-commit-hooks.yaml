- id: hqlc
  name: hqlc lint
  description: Checks HiveQL, also in shell, Python and Azkaban files. Needs hqlc on the path.
  entry: hqlc lint --silent
  language: system
  files: (?i)\.(hql|sql|q|ddl|hive|hiveql|sh|bash|ksh|py|job|flow)$
  # One process reads the repository's catalog once, and uses every core.
  require_serial: true
