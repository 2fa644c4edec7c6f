# Checks first, while it holds the write lock. The index is for other programs, which do not check.
def migrate(db):
    with db:
        db.execute("CREATE UNIQUE INDEX users_email ON users (email)")


def sign_up(db, email, name):
    with db:
        db.execute("BEGIN IMMEDIATE")
        if known := db.execute("SELECT id FROM users WHERE email = ?", (email,)).fetchone():
            return {"id": known[0], "created": False}
        cursor = db.execute("INSERT INTO users (email, name) VALUES (?, ?)", (email, name))
    return {"id": cursor.lastrowid, "created": True}
