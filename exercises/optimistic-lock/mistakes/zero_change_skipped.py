# check: applies_a_fresh_form
# message: with any value of
def adjust_stock(db, item_id, change, version):
    """Apply the change only if the item is still at the version that the form showed."""
    if not change:
        return {"status": 200, "version": version}
    with db:
        cursor = db.execute(
            "UPDATE items SET stock = stock + ?, version = version + 1 WHERE id = ? AND version = ?",
            (change, item_id, version),
        )
    if cursor.rowcount == 1:
        return {"status": 200, "version": version + 1}
    item = db.execute("SELECT version FROM items WHERE id = ?", (item_id,)).fetchone()
    return {"status": 409, "version": item[0]} if item else {"status": 404}
