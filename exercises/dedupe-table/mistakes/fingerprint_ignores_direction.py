# check: refuses_a_key_with_another_payload
# message: this transfer was ('bob', 'ada', 30)
import json


def move_money(db, source, target, amount):
    """Do the work and return the answer. The caller commits."""
    debit = db.execute(
        "UPDATE accounts SET balance = balance - ? WHERE name = ? AND balance >= ?", (amount, source, amount)
    )
    if debit.rowcount:
        db.execute("UPDATE accounts SET balance = balance + ? WHERE name = ?", (amount, target))
    (balance,) = db.execute("SELECT balance FROM accounts WHERE name = ?", (source,)).fetchone()
    return {"status": 201 if debit.rowcount else 402, "balance": balance}


def replay(db, key, fingerprint):
    asked, answer = db.execute("SELECT fingerprint, answer FROM requests WHERE key = ?", (key,)).fetchone()
    return json.loads(answer) if asked == fingerprint else {"status": 422}


def transfer(db, key, source, target, amount):
    """Move the money once for each key, and give every repeat the first answer."""
    fingerprint = json.dumps([sorted([source, target]), amount])
    with db:
        # A duplicate waits here until the first call has committed or died.
        claim = db.execute(
            "INSERT INTO requests (key, fingerprint) VALUES (?, ?) ON CONFLICT DO NOTHING", (key, fingerprint)
        )
        if claim.rowcount == 0:
            return replay(db, key, fingerprint)
        answer = move_money(db, source, target, amount)
        db.execute("UPDATE requests SET answer = ? WHERE key = ?", (json.dumps(answer), key))
    return answer
