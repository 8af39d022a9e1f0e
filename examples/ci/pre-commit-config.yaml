# Save as .pre-commit-config.yaml. hqlc must be on the path.
repos:
  - repo: local
    hooks:
      - id: hqlc
        name: hqlc lint
        entry: hqlc lint --silent
        language: system
        files: (?i)\.(hql|sql|q|ddl|hive|hiveql|sh|bash|ksh|py|job|flow)$
        require_serial: true
