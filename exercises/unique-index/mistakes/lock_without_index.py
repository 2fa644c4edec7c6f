# check: the_importer_is_refused_too
# message: The importer was able
def migrate(db):
    pass


def sign_up(db, email, name):
    with db:
        db.execute("BEGIN IMMEDIATE")
        if known := db.execute("SELECT id FROM users WHERE email = ?", (email,)).fetchone():
            return {"id": known[0], "created": False}
        cursor = db.execute("INSERT INTO users (email, name) VALUES (?, ?)", (email, name))
    return {"id": cursor.lastrowid, "created": True}
