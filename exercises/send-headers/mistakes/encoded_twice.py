# check: sends_a_json_body
# message: Pass a dict to `json=`
import json

import requests


def create_note(url, token, text):
    """Save the note, and return its address."""
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json"}
    response = requests.post(url, json=json.dumps({"text": text}), headers=headers, timeout=5)
    response.raise_for_status()
    return response.headers["Location"]
