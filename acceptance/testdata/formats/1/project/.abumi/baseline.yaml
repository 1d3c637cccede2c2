# Violations that are accepted for now. `abumi baseline prune` drops those that have been fixed.
baseline:
  no-store-from-api:
    api/users.py:
      - store/__init__.py
