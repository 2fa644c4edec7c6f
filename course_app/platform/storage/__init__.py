"""The database: connections, the table base class, migrations."""
