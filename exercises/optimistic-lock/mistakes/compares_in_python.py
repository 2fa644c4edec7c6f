# check: rivals_have_one_winner
# message: In the UPDATE itself
def adjust_stock(db, item_id, change, version):
    with db:
        item = db.execute("SELECT stock, version FROM items WHERE id = ?", (item_id,)).fetchone()
        if item is None:
            return {"status": 404}
        stock, current = item
        if current != version:
            return {"status": 409, "version": current}
        db.execute("UPDATE items SET stock = ?, version = ? WHERE id = ?", (stock + change, current + 1, item_id))
    return {"status": 200, "version": current + 1}
