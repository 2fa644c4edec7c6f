# check: a_form_sent_twice_counts_once
# message: not one that you have read
def adjust_stock(db, item_id, change, version):
    """Apply the change only if the item is still at the version that the form showed."""
    item = db.execute("SELECT version FROM items WHERE id = ?", (item_id,)).fetchone()
    if item is None:
        return {"status": 404}
    (version,) = item
    with db:
        cursor = db.execute(
            "UPDATE items SET stock = stock + ?, version = version + 1 WHERE id = ? AND version = ?",
            (change, item_id, version),
        )
    if cursor.rowcount == 1:
        return {"status": 200, "version": version + 1}
    item = db.execute("SELECT version FROM items WHERE id = ?", (item_id,)).fetchone()
    return {"status": 409, "version": item[0]} if item else {"status": 404}
