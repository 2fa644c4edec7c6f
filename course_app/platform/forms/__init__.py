"""What every HTML form shares: it takes effect once however often it is sent, and a refusal keeps what was entered."""
