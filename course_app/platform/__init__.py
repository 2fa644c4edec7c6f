"""What every feature stands on: settings, storage, logs, errors, assets, security and the web server."""
