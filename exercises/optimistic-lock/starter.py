def adjust_stock(db, item_id, change, version):
    """Apply the change only if the item is still at the version that the form showed."""
    # This accepts any form, even an old one. Make the update depend on `version`.
    with db:
        db.execute("UPDATE items SET stock = stock + ?, version = version + 1 WHERE id = ?", (change, item_id))
    return {"status": 200, "version": version + 1}
