# check: a_repeat_finds_the_same_user
# message: More than one user
def migrate(db):
    with db:
        db.execute("CREATE UNIQUE INDEX users_email ON users (email, name)")


def sign_up(db, email, name):
    """Add the user unless the address is known. Return {"id": ..., "created": ...}."""
    with db:
        cursor = db.execute("INSERT INTO users (email, name) VALUES (?, ?) ON CONFLICT DO NOTHING", (email, name))
        (user_id,) = db.execute("SELECT id FROM users WHERE email = ?", (email,)).fetchone()
    return {"id": user_id, "created": cursor.rowcount == 1}
