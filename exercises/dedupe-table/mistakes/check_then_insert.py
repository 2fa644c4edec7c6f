# check: duplicates_at_once_pay_once
# message: Insert the key before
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


def transfer(db, key, source, target, amount):
    fingerprint = json.dumps([source, target, amount])
    with db:
        if known := db.execute("SELECT fingerprint, answer FROM requests WHERE key = ?", (key,)).fetchone():
            return json.loads(known[1]) if known[0] == fingerprint else {"status": 422}
        answer = move_money(db, source, target, amount)
        db.execute("INSERT OR IGNORE INTO requests VALUES (?, ?, ?)", (key, fingerprint, json.dumps(answer)))
    return answer
