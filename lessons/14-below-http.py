from graders import bad_certificate, corrupt_record, dns_failure, drop_idle, reply, reset, silence, slow_dns

STOCK = reply(json={"stock": 3})
EAST, WEST = "east.example.test", "west.example.test"

four_faults = [dns_failure(), bad_certificate(), reset(), corrupt_record()]
slow_lookup = slow_dns(STOCK, seconds=10)
drops_idle_connections = drop_idle(STOCK, after=60)
healthy = STOCK
east_is_silent = {EAST: silence(), WEST: STOCK}
east_is_slow = {EAST: reply(json="east", after=3), WEST: reply(json="west", after=0.1)}
