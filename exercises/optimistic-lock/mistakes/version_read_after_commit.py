# check: reports_its_own_version
# message: another caller's
def adjust_stock(db, item_id, change, version):
    """Apply the change only if the item is still at the version that the form showed."""
    with db:
        cursor = db.execute(
            "UPDATE items SET stock = stock + ?, version = version + 1 WHERE id = ? AND version = ?",
            (change, item_id, version),
        )
    item = db.execute("SELECT version FROM items WHERE id = ?", (item_id,)).fetchone()
    return {"status": 200 if cursor.rowcount else 409, "version": item[0]} if item else {"status": 404}
