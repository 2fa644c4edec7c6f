"""What crosses between the judge and a sandbox: messages, plain values, and the limits on both."""
