"""Every sentence about a run, once, for the page, the terminal and the tutor."""
