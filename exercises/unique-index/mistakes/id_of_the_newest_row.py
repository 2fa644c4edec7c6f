# check: strangers_at_once_get_their_own_ids
# message: belongs to another user
def migrate(db):
    with db:
        db.execute("CREATE UNIQUE INDEX users_email ON users (email)")


def sign_up(db, email, name):
    """Add the user unless the address is known. Return {"id": ..., "created": ...}."""
    with db:
        cursor = db.execute("INSERT INTO users (email, name) VALUES (?, ?) ON CONFLICT DO NOTHING", (email, name))
        (user_id,) = db.execute("SELECT id FROM users WHERE email = ?", (email,)).fetchone()
    if cursor.rowcount == 1:
        (user_id,) = db.execute("SELECT max(id) FROM users").fetchone()
    return {"id": user_id, "created": cursor.rowcount == 1}
