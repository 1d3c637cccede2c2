from store import rows
