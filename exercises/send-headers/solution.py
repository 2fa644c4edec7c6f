import requests


def create_note(url, token, text):
    """Save the note, and return its address."""
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json"}
    # A redirect could turn the POST into a GET, or send the note to another host.
    response = requests.post(url, json={"text": text}, headers=headers, timeout=5, allow_redirects=False)
    if response.status_code != 201:
        raise requests.HTTPError(f"Expected 201, got {response.status_code}", response=response)
    return response.headers["Location"]
