# check: three_at_once_make_one_user
# message: More than one user
def migrate(db):
    pass


def sign_up(db, email, name):
    with db:
        if known := db.execute("SELECT id FROM users WHERE email = ?", (email,)).fetchone():
            return {"id": known[0], "created": False}
        cursor = db.execute("INSERT INTO users (email, name) VALUES (?, ?)", (email, name))
    return {"id": cursor.lastrowid, "created": True}
