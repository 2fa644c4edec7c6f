import sqlite3


def migrate(db):
    db.executescript(
        """
        BEGIN;
        CREATE TABLE new_users (id INTEGER PRIMARY KEY AUTOINCREMENT, email TEXT NOT NULL UNIQUE, name TEXT NOT NULL);
        INSERT INTO new_users SELECT id, email, name FROM users;
        DROP TABLE users;
        ALTER TABLE new_users RENAME TO users;
        COMMIT;
        """
    )


def sign_up(db, email, name):
    db.row_factory = sqlite3.Row
    with db:
        new = db.execute(
            "INSERT OR IGNORE INTO users (email, name) VALUES (:email, :name) RETURNING id",
            {"email": email, "name": name},
        ).fetchall()
    rows = new or db.execute("SELECT id FROM users WHERE email = ?", [email]).fetchall()
    return {"id": rows[0]["id"], "created": bool(new)}
