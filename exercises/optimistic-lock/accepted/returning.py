# Gets the new version from the update with RETURNING, instead of counting rows.
def adjust_stock(db, item_id, change, version):
    with db:
        changed = db.execute(
            "UPDATE items SET stock = stock + ?, version = version + 1 WHERE id = ? AND version = ? RETURNING version",
            (change, item_id, version),
        ).fetchall()
        found = changed or db.execute("SELECT version FROM items WHERE id = ?", (item_id,)).fetchall()
    return {"status": 200 if changed else 409, "version": found[0][0]} if found else {"status": 404}
