# `language: python` makes pre-commit build the program once, through pyproject.toml.
# `require_serial` keeps the files in one process, which reads the project once and uses every core.
# `always_run` is for a commit that only deletes, since pre-commit passes no deleted file.

- id: mergelint
  name: mergelint
  description: Report what can go wrong with each SQL MERGE.
  entry: mergelint check --affected
  language: python
  files: &inputs '(?i)\.((sql|sqlx|ddl|dml|pkb|pks|pls|plb|prc|hql|pgsql|tsql)(\.(j2|jinja2?|tpl|tmpl|template))?|py|ipynb|ya?ml|toml|[ct]sv|(nd)?jsonl?)$'
  always_run: true
  require_serial: true

- id: mergelint-fix
  name: mergelint fix
  description: Apply the safe fixes to each SQL MERGE, and report what is left.
  entry: mergelint fix
  language: python
  files: &sql '(?i)\.((sql|sqlx|ddl|dml|pkb|pks|pls|plb|prc|hql|pgsql|tsql)(\.(j2|jinja2?|tpl|tmpl|template))?|py|ipynb)$'
  require_serial: true

- id: mergelint-system
  name: mergelint
  description: As mergelint, with the program that is on the PATH.
  entry: mergelint check --affected
  language: system
  files: *inputs
  always_run: true
  require_serial: true

- id: mergelint-fix-system
  name: mergelint fix
  description: As mergelint-fix, with the program that is on the PATH.
  entry: mergelint fix
  language: system
  files: *sql
  require_serial: true

# For refactors. It stops any commit that is meant to change a result, so skip it for those: SKIP=mergelint-verify
- id: mergelint-verify
  name: mergelint verify
  description: Fail unless each SQL MERGE that the commit reaches does the same as before.
  entry: mergelint verify --git HEAD
  language: python
  pass_filenames: false
  always_run: true

- id: mergelint-verify-system
  name: mergelint verify
  description: As mergelint-verify, with the program that is on the PATH.
  entry: mergelint verify --git HEAD
  language: system
  pass_filenames: false
  always_run: true
