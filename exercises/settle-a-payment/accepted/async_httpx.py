import asyncio
import contextlib

import httpx


async def pay(url, reference, amount):
    now = asyncio.get_running_loop().time
    async with httpx.AsyncClient(timeout=10) as client:
        try:
            response = await client.post(url, json={"reference": reference, "amount": amount})
        except (httpx.ConnectError, httpx.ConnectTimeout):
            return "failed"  # There was no connection, so nothing was sent.
        except (httpx.HTTPError, OSError):
            pass
        else:
            if response.status_code in (201, 402):
                return "paid" if response.status_code == 201 else "failed"

        post_ended = now()
        while now() < post_ended + 110:
            await asyncio.sleep(5)
            is_too_late_to_arrive = now() > post_ended + 62
            with contextlib.suppress(httpx.HTTPError, OSError, ValueError):
                response = await client.get(f"{url}/{reference}")
                if response.status_code == 404 and is_too_late_to_arrive:
                    return "failed"
                match response.status_code, response.json():
                    case 200, {"status": "paid" | "failed" as outcome}:
                        return outcome
    return "unknown"
